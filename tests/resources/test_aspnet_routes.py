def csharp_test(name, body):
    source = f"""using Xunit;
public class {name}Tests(WebApplicationFactory<Program> factory) {{
  HttpClient Client => factory.CreateClient();
  [Fact] public async Task Run() {{ {body} }}
}}"""
    return {f"Shop.Tests/{name}Tests.cs": source}


def test_attribute_routes(app):
    shop = app(
        {
            "Shop/Base.cs": """
                [ApiController, Route("api/[controller]")]
                public abstract class Base : ControllerBase {
                    [HttpGet("ping")] public string Ping() => "";
                }
            """,
            "Shop/CartsController.cs": """
                public class CartsController : Base {
                    const string One = "{id:int}";
                    [HttpGet] public void List() {}
                    [HttpGet(One, Name = "cart")] [HttpHead(One)] public void Show(int id) {}
                    [HttpPost, Route("[action]")] public void PayAsync() {}
                    [AcceptVerbs("PUT", "PATCH", Route = "all")] public void Save() {}
                    [HttpDelete("~/carts")] public void Clear() {}
                    [NonAction] public void Helper() {}
                    public override void OnActionExecuting() {}
                    void Hidden() {}
                }
            """,
            "Shop/Parts.cs": '[Route("parts")] public partial class PartsController : Controller {}',
            "Shop/More.cs": 'public partial class PartsController { [HttpGet("more")] public void M() {} }',
            "Shop/Player.cs": "public class PlayerController : MonoBehaviour { public void Jump() {} }",
        }
    )
    assert shop.resources("route") == {
        *("GET /api/Carts", "GET /api/Carts/ping", "GET /api/Carts/{id}", "HEAD /api/Carts/{id}"),
        *("POST /api/Carts/Pay", "PUT /api/Carts/all", "PATCH /api/Carts/all", "DELETE /carts"),
        "GET /parts/more",
    }
    assert "Shop/Base.cs::Base.Ping" in shop.used_by("route:GET /api/carts/ping")


def test_conventional_routes_fill_in_each_pattern(app):
    shop = app(
        {
            "Shop/Program.cs": """
                app.MapControllerRoute("areas", "{area:exists}/{controller}/{action}");
                app.MapControllerRoute("about", "about", new { controller = "Home", action = "Show" });
                app.MapControllerRoute(name: "default", pattern: "{controller=Home}/{action=Index}/{id?}");
            """,
            "Shop/HomeController.cs": """
                public class HomeController : Controller {
                    [HttpGet] public void Index() {}
                    public void Show(int id) {}
                }
                [Area("Admin")] public class UsersController : Controller { [HttpPost] public void Ban() {} }
            """,
        }
    )
    assert shop.resources("route") == {
        *("GET /", "GET /Home", "GET /Home/Index", "ANY /Home/Show/{id}", "ANY /about"),
        "POST /Admin/Users/Ban",
    }


MINIMAL = {
    "Shop/Program.cs": """
        var app = WebApplication.CreateBuilder(args).Build();
        Seed.Run();
        app.UseMiddleware<Timing>();
        app.MapGroup("/api").RequireAuthorization().MapCarts("carts");
        app.MapGet("/total", () => Sums.Total());
        app.Run();
        public partial class Program {}
    """,
    "Shop/Carts.cs": """
        public static class Carts {
            public static void MapCarts(this RouteGroupBuilder routes, string name) {
                var group = routes.MapGroup(name).WithTags("Carts");
                group.MapGet("/", List);
                group.MapMethods("{id:int}", [HttpMethods.Put, "PATCH"], Save);
            }
            static void List() {}
            static void Save(int id) {}
        }
    """,
    "Shop/Others.cs": """
        public static class Sums { public static int Total() => 1; }
        public static class Seed { public static void Run() {} }
        public class Timing { public Task InvokeAsync(HttpContext context) => null; }
        public class Errors : IExceptionHandler { public void TryHandleAsync() {} }
    """,
    **csharp_test("List", 'await Client.GetFromJsonAsync<int[]>("API/Carts?page=1");'),
    **csharp_test(
        "Save", 'await Client.SendAsync(new HttpRequestMessage(HttpMethod.Put, $"/api/carts/{1}"));'
    ),
    **csharp_test("Total", 'HttpRequestMessage sent = new(HttpMethod.Get, "total");'),
    **csharp_test("Starts", "factory.CreateClient();"),
}


def test_minimal_apis_select_the_tests_that_request_them(app):
    shop = app(MINIMAL)
    assert shop.resources("route") == {
        "GET /api/carts",
        "PUT /api/carts/{id}",
        "PATCH /api/carts/{id}",
        "GET /total",
    }
    assert shop.tests("Carts.List") == {"ListTests.Run"}
    assert shop.tests("Carts.Save") == {"SaveTests.Run"}
    assert shop.tests("Sums.Total") == {"TotalTests.Run"}


def test_middleware_and_start_up_code_select_the_tests_that_run_them(app):
    shop = app(MINIMAL)
    requesting = {"ListTests.Run", "SaveTests.Run", "TotalTests.Run"}
    assert shop.tests("Errors.TryHandleAsync") == requesting
    assert shop.tests("Timing.InvokeAsync") >= requesting
    assert shop.tests("Seed.Run") == {*requesting, "StartsTests.Run"}


def test_base_addresses_and_wrappers(app):
    client = """
        public static class Http {
            public static Task Read(this HttpClient client, string path) => client.GetStringAsync(path);
        }
        public class Calls(HttpClient http, ICache cache) {
            HttpClient _based, _assigned;
            string Root => "api";
            void SetUp() {
                _based = new() { BaseAddress = new Uri("http://localhost/api/") };
                _assigned = new HttpClient();
                _assigned.BaseAddress = new Uri("https://shop.org/");
            }
            void Based() => _based.GetAsync("carts");
            void Wrapped() => http.Read($"/{Root}/carts");
            void Foreign() => _assigned.GetAsync("api/carts");
            void Cached() => cache.GetAsync("/api/carts");
        }
    """
    shop = app(MINIMAL | {"Web/Calls.cs": client})
    users = {each.rpartition(".")[2] for each in shop.users("route:GET /api/carts") if "Web/" in each}
    assert users == {"Based", "Wrapped"}


def test_attributes_that_the_repository_derives(app):
    source = """
        public class VersionedAttribute : Attribute, IRouteTemplateProvider {
            public VersionedAttribute(int version, string name) { Template = $"api/v{version}/{name}"; }
            public string Template { get; }
        }
        public class OneAttribute : Attribute, IActionHttpMethodProvider, IRouteTemplateProvider {
            public IEnumerable<string> HttpMethods => new[] { "GET" };
            public string Template => "{id}";
        }
        public class V2Attribute : VersionedAttribute {
            public V2Attribute(string name = "[controller]") : base(2, name) {}
        }
        public class PutOneAttribute : HttpPutAttribute { public PutOneAttribute() : base("{id}") {} }
        [V2] public class CartsController : Controller { [PutOne] public void Save() {} }
        [V2("sums")] public class TotalsController : Controller { [One] public void Show() {} }
    """
    assert app({"Shop/Api.cs": source}).resources("route") == {
        "PUT /api/v2/Carts/{id}",
        "GET /api/v2/sums/{id}",
    }


def test_the_client_follows_a_redirect(app):
    controller = """
        [Route("[action]")] public class CartsController : Controller {
            public IActionResult Show() => null;
            public IActionResult Other() => null;
            public IActionResult Pay() => RedirectToAction("Show");
            public IActionResult Old() => Redirect("/show");
        }
    """
    files = {"Shop/CartsController.cs": controller}
    for name in ("Pay", "Old", "Other"):
        files |= csharp_test(name, f'await Client.GetAsync("/{name}");')
    assert app(files).tests("CartsController.Show") == {"PayTests.Run", "OldTests.Run"}
