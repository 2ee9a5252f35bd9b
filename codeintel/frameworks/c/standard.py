"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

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
    ),
    inert_bases="enable_shared_from_this",
)
