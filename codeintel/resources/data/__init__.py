"""Tables and columns.

A description gives four sorts of finding, which `findings` explains field by field:

- `Step`s of migrations and schema files, which make the `Schema`;
- `Model`s and their `Field`s, which tie classes to tables, and declare what no migration speaks of;
- `Lookup`s, by a model and a path of fields' names;
- `Query`s, by the database's own names.

`rules` has the usual actions that make them. A lookup is met by the field and by its column, under a key for
each: so renaming a field breaks the lookups only, and dropping a column breaks the queries too.

A model need have no symbols for its fields. With `columns_are_fields` it takes them from the schema, and only
relations need a `Field`. The matcher itself links the members of unknown receivers to such fields, by name.
"""
