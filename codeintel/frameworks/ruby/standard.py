"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

_PROTOCOLS = """
    to_s to_str to_a to_ary to_h to_hash to_i to_int to_f to_sym to_proc to_io to_path to_json
    inspect pretty_print hash eql[?] coerce each succ call deconstruct deconstruct_keys
    marshal_dump marshal_load encode_with init_with respond_to[?] message
"""

FRAMEWORK = Framework(
    "Ruby",
    entry_points=(EntryPoint(members=_PROTOCOLS),),
    inert_bases="Struct Data Object Comparable Enumerable Singleton",
    pure_calls="freeze Set.new Hash.new Regexp.new",
    inert_calls="puts p pp print *.is_a? *.kind_of? *.instance_of? *logger.* assert* expect describe",
    containers="Array",
)
