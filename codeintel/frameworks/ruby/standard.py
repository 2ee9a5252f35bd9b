"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        EntryPoint(bases="Rails.Application Rails.Engine Rails.Railtie Sinatra.Base Thor Grape.API"),
        EntryPoint(
            members="""
            to_s to_str to_a to_ary to_h to_hash to_i to_int to_f to_sym to_proc to_io to_path to_json
            as_json to_param to_liquid to_partial_path inspect pretty_print hash eql[?] coerce each succ
            call perform deconstruct deconstruct_keys marshal_dump marshal_load encode_with init_with
            respond_to[?] message
        """
        ),
    ),
    inert_bases="ActiveRecord.Base Struct Data Object Comparable Enumerable Singleton",
    pure_calls="freeze Set.new Hash.new Regexp.new",
)
