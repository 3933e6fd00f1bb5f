from archive.exports.export import Format

DOCUMENTS: list[Format] = []
