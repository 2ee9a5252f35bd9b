"""Method names that Ruby's core classes and Rails have made their own."""

from typing import Final

from codeintel.languages.ruby.names import ELEMENT
from codeintel.languages.words import words

# Of a collection, a relation or a model: those that give one element, and those that give several.
GIVES_ONE: Final = words("""
    first last find find! detect take sample pop shift min_by max_by build create create!
    find_or_create_by find_or_create_by! find_or_initialize_by first_or_create first! last! sole
""") | {ELEMENT}
GIVES_MANY: Final = words("""
    all where not or order reorder limit offset joins left_joins includes preload eager_load references
    distinct group having select reject filter find_all sort sort_by reverse uniq compact to_a unscoped
    none lock readonly merge
""")

_OTHERS: Final = words("""
    abs add all? any? append arity as_json at attributes attributes= backtrace basename begin between?
    blank? body body= bytes call capitalize captures ceil chars children chomp class clear clone close
    code collect collect! concat config connection content content_type count cover? current date day days
    debug decode default delete delete_all delete_if destroy destroy! destroy_all dig digest directory?
    dirname downcase drop dump dup each each_key each_line each_pair each_slice each_value each_with_index
    each_with_object element elements empty? encode encoding end end_with? entries eof? eql? equal? error
    errors escape except execute exist? exists? extend extname fatal fetch file file? filename find_each
    flat_map flatten floor flush format freeze from frozen? get gets glob grep group_by gsub gsub!
    has_key? hash head header headers hexdigest host hour id id= ids in? include include? index info
    inject insert inspect instance is_a? join key key? keys kind_of? label left length level line lines
    load local location log logger map map! match match? max member? members merge! message method methods
    min month name name= new new_record? next nil? none? now one? open options params parent parse
    partition path persisted? pluck port pos position post prepend presence present? print push put puts
    query quote raise range read readlines reduce register reject! reload remove render replace request
    require reset respond_to? response result rewind right root round run save save! scan scheme scope
    seek select! send session set shuffle size slice sort! source split start start_with? status step stop
    store string strip sub sum tag tap text time times title to to_ary to_date to_f to_h to_hash to_i
    to_json to_param to_proc to_s to_set to_sql to_str to_sym to_time to_xml to_yaml today touch tr
    transaction truncate try type union unshift upcase update update! update_all update_attribute
    update_column uri url valid? validate value value= value? values values_at version warn with write
    year zero? zip
""")
COMMON_METHODS: Final = GIVES_ONE | GIVES_MANY | _OTHERS
