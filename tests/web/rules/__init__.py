"""Who may use each URL: one module for each in `archive.urls`.

`NO_ROLE` names the URLs that need no role in a collection; their own tests say what they show.
`RULES` gives the least role for each of the others. `subjects(page, archivist)`, if there is one,
gives an object for each first part of a path that only this area uses.
"""
