"""The templates of Go, Thymeleaf and Razor in the graph."""

GO = """
// file: go.mod
module example.com/blog
// file: web/web.go
package web

import "html/template"

type Post struct{ Title string }
type Author struct{ Title string }
type Site struct{ pages map[string]*template.Template }

func short(s string) string { return s }

var functions = template.FuncMap{"short": short}

func load() { template.New("").Funcs(functions).ParseGlob("templates/parts/*.html") }

func (s *Site) Render(name string, data any) { s.pages[name].ExecuteTemplate(nil, "frame", data) }

func showPosts(s *Site, posts []Post) { s.Render("posts", map[string]any{"all": posts}) }
func showAuthor(s *Site)              { s.Render("author", Author{}) }
// file: web/templates/parts/frame.html
{{define "frame"}}{{template "menu"}}{{template "content" .}}{{end}}
// file: web/templates/parts/menu.html
{{define "menu"}}{{end}}
// file: web/templates/posts.html
{{define "content"}}{{range .all}}{{.Title | short}}{{end}}{{end}}
// file: web/templates/author.html
{{define "content"}}{{.Title}}{{end}}
"""


def test_go_pages_fill_their_layout_without_depending_on_each_other(app):
    blog = app(GO)
    assert blog.affected("web/templates/posts.html") == {"web/web.go::showPosts"}
    assert blog.users("web/templates/parts/menu.html") == {
        "web/templates/parts/frame.html",
        "web/web.go::load",
    }
    assert {"web/web.go::showPosts", "web/web.go::showAuthor"} <= blog.affected(
        "web/templates/parts/frame.html"
    )
    assert blog.users("Post.Title") - {"web/web.go::Post"} == {"web/templates/posts.html"}
    assert blog.users("Author.Title") - {"web/web.go::Author"} == {"web/templates/author.html"}
    assert blog.broken_by("web/web.go", '"short":', '"brief":') == {"web/templates/posts.html"}


SPRING = """
// file: src/main/java/Trips.java
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.servlet.ModelAndView;

class Place { String getName() { return ""; } }
class Stop extends Place { boolean isLast() { return true; } }
class Trip { List<Stop> getStops() { return null; } String getName() { return ""; } }

@Controller
class Trips {
    @GetMapping("/trip") String show(Model model) {
        model.addAttribute("journey", new Trip());
        return model == null ? "redirect:/" : "trips/show";
    }
    @GetMapping("/part") ModelAndView part() { return new ModelAndView("trips/map :: pin"); }
    @GetMapping("/word") @ResponseBody String word() { return "trips/map"; }
}
// file: src/main/resources/templates/trips/show.html
<p th:each="each : ${journey.stops}" th:if="${each.last}" th:text="${each.name}"><a th:href="@{/part}">
// file: src/main/resources/templates/trips/map.html
"""


def test_thymeleaf_reads_getters_through_collections_and_bases(app):
    trips, folder = app(SPRING), "src/main/resources/templates/trips/"
    assert trips.users(folder + "map.html") == {"src/main/java/Trips.java::Trips.part"}
    assert trips.users(folder + "show.html") == {"src/main/java/Trips.java::Trips.show"}
    for getter in ("Trip.getStops", "Stop.isLast", "Place.getName"):
        assert trips.users(getter) == {folder + "show.html"}
    assert trips.users("Trip.getName") == set()
    assert folder + "show.html" in trips.affected("Trips.part")


RAZOR = """
// file: Site/Site.csproj
<Project Sdk="Microsoft.NET.Sdk.Web"><ProjectReference Include="../Core/Core.csproj" /></Project>
// file: Core/Core.csproj
<Project />
// file: Core/Room.cs
namespace Core.New { public class Room { public int Beds => 1; } }
// file: Core/Old/Room.cs
namespace Core.Old { public class Room { public int Beds => 1; } }
// file: Api/Api.csproj
<Project />
// file: Api/Guest.cs
public class Guest { public int Age => 1; }
// file: Site/RoomsController.cs
public class RoomsController : Controller {
    public object Show(Core.New.Room room) => View(room);
    [ActionName("Show")] public object Other() => View();
    public object Fail() => View("Error");
    public object Book() => null;
}
// file: Site/Views/_ViewImports.cshtml
@using Core.New
// file: Site/Views/_ViewStart.cshtml
@{ Layout = "_Layout"; }
// file: Site/Views/Shared/_Layout.cshtml
// file: Site/Views/Shared/Error.cshtml
// file: Site/Views/Rooms/Show.cshtml
@model Room
@Model.Beds @Guest.Age <a asp-action="Book">
// file: Site/Pages/Stays/Index.cshtml
@page "{id:int}"
// file: Site/Pages/Stays/Index.cshtml.cs
public class IndexModel : PageModel { public void OnPostCancel() {} }
// file: Site/Components/Desk.razor
@page "/desk"
<Bell OnRing="Answer" />
// file: Site/Components/Desk.razor.cs
public partial class Desk { void Answer() {} }
// file: Site/Components/Bell.razor
"""
SHOW = "Site/Views/Rooms/Show.cshtml"


def test_razor_views_are_found_by_their_controller_and_read_what_they_can_name(app):
    site = app(RAZOR)
    controller = "Site/RoomsController.cs::RoomsController."
    assert site.users(SHOW) == {controller + "Show", controller + "Other"}
    assert controller + "Fail" in site.affected("Site/Views/Shared/_Layout.cshtml")
    assert site.users("Core/Room.cs::Room.Beds") == site.users("RoomsController.Book") == {SHOW}
    assert site.users("Core/Old/Room.cs::Room.Beds") == site.users("Guest.Age") == set()


def test_pages_and_components_are_routes_that_run_their_code(app):
    site = app(RAZOR)
    assert {"ANY /Stays/{id}", "ANY /desk"} <= site.resources("route")
    assert "route:ANY /Stays/{id}" in site.affected("IndexModel.OnPostCancel")
    for target in ("Desk.Answer", "Site/Components/Bell.razor"):
        assert site.affected(target) == {"Site/Components/Desk.razor", "route:ANY /desk"}
