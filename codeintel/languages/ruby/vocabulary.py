"""Method names that Ruby's own libraries have made their own."""

from typing import Final

from codeintel.languages.ruby.names import ELEMENT
from codeintel.languages.words import words

# Of a collection: those that give one element, and those that give several.
GIVES_ONE: Final = words("first last find detect take sample pop shift min_by max_by") | {ELEMENT}
GIVES_MANY: Final = words("select reject filter find_all sort sort_by reverse uniq compact to_a merge")

_OTHERS: Final = words("""
    abs add all? any? append arity at backtrace basename begin between? body body= bytes call capitalize
    captures ceil chars children chomp class clear clone close code collect collect! concat config
    connection content content_type count cover? current date day debug decode default delete delete_if
    dig digest directory? dirname downcase drop dump dup each each_key each_line each_pair each_slice
    each_value each_with_index each_with_object element elements empty? encode encoding end end_with?
    entries eof? eql? equal? error escape except execute exist? extend extname fatal fetch file file?
    filename flat_map flatten floor flush format freeze from frozen? get gets glob grep group_by gsub
    gsub! has_key? hash head header headers hexdigest host hour id id= include include? index info inject
    insert inspect instance is_a? join key key? keys kind_of? label left length level line lines load
    local location log logger map map! match match? max member? members merge! message method methods min
    month name name= new next nil? none? now one? open options parent parse partition path port pos
    position post prepend print push put puts query quote raise range read readlines reduce register
    reject! remove replace request require reset respond_to? response result rewind right root round run
    save scan scheme scope seek select! send session set shuffle size slice sort! source split start
    start_with? status step stop store string strip sub sum tag tap text time times title to to_ary
    to_date to_f to_h to_hash to_i to_json to_proc to_s to_set to_str to_sym to_time to_yaml today touch
    tr transaction truncate type union unshift upcase update uri url validate value value= value? values
    values_at version warn with write year zero? zip
""")
COMMON_METHODS: Final = GIVES_ONE | GIVES_MANY | _OTHERS
