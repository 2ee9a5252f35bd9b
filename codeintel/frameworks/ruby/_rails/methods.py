"""The names of Rails' methods."""

from codeintel.languages.words import words

_GIVES_ONE = words("""
    find! build create create! find_or_create_by find_or_create_by! find_or_initialize_by first_or_create
    first! last! sole
""")
_GIVES_MANY = words("""
    all where not or order reorder limit offset joins left_joins includes preload eager_load references
    distinct group having unscoped none lock readonly
""")
_OTHERS = words("""
    as_json attributes attributes= blank? days delete_all destroy destroy! destroy_all errors exists?
    find_each ids in? new_record? params persisted? pluck presence present? reload render save! to_param
    to_sql to_xml try update! update_all update_attribute update_column valid?
""")
COMMON = _GIVES_ONE | _GIVES_MANY | _OTHERS
ENQUEUING = words("perform_later perform_now perform_async perform_in perform_at perform_inline")

# The method of Ruby's own that each behaves like.
MEANINGS = {
    **dict.fromkeys(_GIVES_ONE, "first"),
    **dict.fromkeys(_GIVES_MANY, "to_a"),
    **dict.fromkeys(("find_each", "index_by"), "each"),
    **dict.fromkeys(("try", "try!"), "send"),
    **dict.fromkeys(("presence", "reload"), "itself"),
    **dict.fromkeys(("constantize", "safe_constantize"), "constants"),
    **dict.fromkeys(("params", "request"), "gets"),
    "require_dependency": "require",
}
