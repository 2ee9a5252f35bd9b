"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

# Free functions that a library finds through the type of an argument.
_CUSTOMISATION_POINTS = """
    swap iter_swap iter_move begin end get make_error_code make_error_condition tag_invoke to_json from_json
    hash_value qHash format_as PrintTo Absl* intrusive_ptr_* serialize save load *_construct_data validate
"""

FRAMEWORK = Framework(
    "the standard library",
    entry_points=(
        # What the standard library and range-based `for` ask of the types that they are given.
        EntryPoint(
            members="""
            begin end cbegin cend rbegin rend size empty data swap get lock unlock try_lock lock_shared
            unlock_shared push_back push_front insert allocate deallocate rebind value_type iterator
            const_iterator iterator_category difference_type size_type pointer reference is_transparent
            result_type min max promise_type await_* *_suspend return_v* get_return_object
            unhandled_exception
        """
        ),
        EntryPoint(
            names=tuple(f"{scope}{name}" for name in _CUSTOMISATION_POINTS.split() for scope in ("", "*.")),
            kinds="function",
            perhaps="never called here, but libraries' templates look for a function of this name",
        ),
    ),
    inert_bases="enable_shared_from_this",
)
