"""Who may use each URL: one module for each in `archive.urls`. All that it holds is optional.

URLs go by name (`namespace:name` if included), with spaces between them:

- `RULES` gives the least role in the collection, as `{role: names}`.
- `TOKEN` does so for URLs that take an API token. Under the role `None`, any token will do.
- `OPERATOR` names those for operators alone.
- `NO_ROLE` names the rest, public or not. None may show an outsider a private collection's title;
  their own tests say what they do show.

A URL's one argument is the `pk` of the object that the first part of its path names.
`subjects(page, archivist)` gives more such objects, by that first part. For any other URL,
`arguments(page, archivist)` gives a list of arguments by the URL's name.
"""
