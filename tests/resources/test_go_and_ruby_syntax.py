"""The strings that expressions in Go and Ruby may be."""

import pytest

from codeintel.indexing.parsing import all_languages
from codeintel.linking.evaluator import Evaluator
from codeintel.linking.world import World
from codeintel.resources.files import Code
from codeintel_graphstore.links import LinkStore


@pytest.fixture
def probed(repository):
    """For each call of `probe` in the first file, the texts of its argument. `*` is a computed part."""

    def probe(files):
        project = repository(files)
        project.export()
        store = LinkStore.open(str(project.root / ".codeintel/code_intel.db"))
        evaluator = Evaluator(World(store, all_languages()), knows_flows=True)
        code = Code(evaluator, lambda file: (project.root / file.path).read_bytes(), lambda _: ())
        file = code.file(store.source_ids()[next(iter(files))])
        calls = [file.expression(file.named_by(leaf)) for leaf in file.occurrences("probe")]
        return [" | ".join(call.argument(0).texts()).replace("\0", "*").strip() for call in calls]

    return probe


def test_go(probed):
    assert probed(
        {
            "main.go": """
                package main
                import ("fmt"; "example.com/a/paths")
                type step struct{ name, url string }
                func pair(id int) (string, error) { return fmt.Sprintf("/items/%d", id), nil }
                func main() {
                    probe(paths.Root + `/raw`)
                    url, _ := pair(7)
                    url += "/edit"
                    probe(url)
                    names := []string{"a"}
                    names = append(names, "b")
                    for _, name := range names { probe(name) }
                    probe([]byte("bytes"))
                    probe(map[string]string{"x": "1", "y": "2"}["y"])
                    var unset string
                    probe(unset)
                }
            """,
            "go.mod": "module example.com/a\n",
            "paths/paths.go": 'package paths\nconst (\n\tRoot = "/api"\n)\n',
        }
    ) == ["/api/raw", "/items/7/edit", "a | b", "bytes", "2", "*"]


def test_ruby(probed):
    assert probed(
        {
            "lib/shop.rb": """
                class Shop
                  ROOT = "/api".freeze
                  def initialize
                    @base = "/base"
                  end
                  def side(left, name: "plain")
                    return "early" if left.nil?
                    if left then "left/#{name}" else :right end
                  end
                  def fixed = "fixed"
                  def run(given)
                    probe "#{Shop::ROOT}/#{given}"
                    probe @base
                    probe side(1, name: "named")
                    probe fixed
                    fixed = "local"
                    probe fixed
                    %i[a b].each { |name| probe name }
                    probe(<<~SQL.squish)
                      select #{ROOT}
                    SQL
                    probe "%s!" % "hi"
                  end
                end
            """
        }
    ) == [
        "/api/*",
        "/base",
        "early | left/named | right",
        "fixed",
        "local",
        "a | b",
        "select /api",
        "hi!",
    ]
