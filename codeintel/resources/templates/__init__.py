"""Templates: what renders each, and what each uses. A template is a file, whose node is its top level.

A description says four things, with the actions in `rules.py`:

- Which files are templates: `Files("*.html", Template(family, read, naming))`, where `read` gives an outline.
  Those that a language's own reader takes, as it does ERB, need only `Files("*.erb", is_template)`.
- What renders one: `Calls("render", Renders(naming, "1 template_name"))`. A `Naming` says how a name becomes
  a path, and serves for includes too. A name with HOLEs reaches each template that fits. A wholly computed
  one is an unresolved use. An action of your own yields `naming.of(node, line, name, the node's path)`.
- What the rendering code hands over, which tells whose members a template reads: `context`, or `gives`.
- What provides a filter, a tag or a function under a name: `Provides`.
"""
