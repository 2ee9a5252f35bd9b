"""Laravel's routes, middleware and requests."""

import pytest

CONTROLLERS = r"""
# file: composer.json
{"type": "project", "require": {"laravel/framework": "^12"}}
# file: app/Http/Controllers/Photos.php
<?php namespace App\Http\Controllers;
class Photos {
    function index() {}
    function show() {}
    function __invoke() {}
}
# file: app/Http/Controllers/Admin/Photos.php
<?php namespace App\Http\Controllers\Admin;
class Photos { function show() {} }
"""
SHOW = "app/Http/Controllers/Photos.php::Photos.show"
HEAD = r"""<?php use App\Http\Controllers\Photos;
use App\Http\Controllers\Admin\Photos as AdminPhotos;"""


def routes(app, code):
    return app(f"{CONTROLLERS}# file: routes/web.php\n{HEAD}\n{code}")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Route::match(['get', 'post'], 'a/', Photos::class);", "GET /a, POST /a"),
        ("Route::any('/a/{b:slug}/{c?}', fn () => 1);", "ANY /a/{b}/{c}"),
        ("Route::get('a/{b}', Photos::class)->where('b', '.*');", "GET /a/{b...}"),
        ("Route::redirect('a', 'b'); Route::fallback(fn () => 1);", "ANY /a, GET /{fallback...}"),
        (
            """Route::group(['prefix' => 'a'], function ($router) {
                Route::middleware('x')->prefix('b')->group(fn () => $router->put('/', Photos::class));
            });
            Route::prefix('c')->get('d', Photos::class); Cache::get('e', fn () => 1);""",
            "PUT /a/b, GET /c/d",
        ),
        (
            "Route::resource('a/categories', Photos::class)->except('store', 'destroy', 'update');",
            "GET /a/categories, GET /a/categories/create, GET /a/categories/{category}, "
            "GET /a/categories/{category}/edit",
        ),
        (
            "Route::apiResource('users.photos', Photos::class, ['only' => ['index', 'update']])"
            "->shallow()->parameters(['photos' => 'id']);",
            "GET /users/{user}/photos, PUT /photos/{id}, PATCH /photos/{id}",
        ),
        ("Route::apiSingletons(['me' => Photos::class]);", "GET /me, PUT /me, PATCH /me"),
    ],
)
def test_routes_are_declared(app, code, expected):
    assert routes(app, code).resources("route") == set(expected.split(", "))


@pytest.mark.parametrize(
    ("code", "handler"),
    [
        ("Route::get('a', [Photos::class, 'show']);", SHOW),
        ("Route::get('a', 'Photos@show');", SHOW),
        ("Route::get('a', ['as' => 'a', 'uses' => Photos::class . '@show']);", SHOW),
        ("Route::controller(Photos::class)->group(function () { Route::get('a', 'show'); });", SHOW),
        ("Route::get('a', Photos::class);", SHOW.replace("show", "__invoke")),
        ("Route::resource('a', 'Photos')->only('index');", SHOW.replace("show", "index")),
        ("Route::get('a', [AdminPhotos::class, 'show']);", SHOW.replace("s/P", "s/Admin/P")),
        (
            "Route::namespace('Admin')->group(function () { Route::get('a', 'Photos@show'); });",
            SHOW.replace("s/P", "s/Admin/P"),
        ),
    ],
)
def test_a_route_leads_to_its_one_method(app, code, handler):
    assert {each for each in routes(app, code).used_by("route:GET /a") if "::Photos." in each} == {handler}


@pytest.mark.parametrize(
    "mounting",
    [
        """bootstrap/app.php\n<?php return Application::configure()->withRouting(
            web: __DIR__ . '/../routes/web.php', api: __DIR__ . '/../routes/api.php')->create();""",
        """app/Providers/Routes.php\n<?php class Routes { function map() {
            Route::prefix('api')->group(base_path('routes/api.php')); } }""",
        """app/Providers/Routes.php\n<?php class Routes {
            function map() { Route::group(['prefix' => 'api'], function () { $this->api(); }); }
            function api() { require base_path('routes/api.php'); } }""",
    ],
)
def test_a_route_file_takes_its_prefix_from_what_loads_it(app, mounting):
    files = f"""
# file: routes/web.php
<?php Route::get('a', fn () => 1);
# file: routes/api.php
<?php Route::get('b', fn () => 1); require __DIR__ . '/more.php';
# file: routes/more.php
<?php Route::get('c', fn () => 1);
# file: {mounting}
"""
    assert app(files).resources("route") == {"GET /a", "GET /api/b", "GET /api/c"}


SHOP = rf"""{CONTROLLERS}
# file: routes/web.php
{HEAD}
Route::name('shop.')->middleware('member:gold')->group(function () {{
    Route::get('photos/{{photo}}/view', [Photos::class, 'show'])->name('photo');
}});
Route::get('photos', [Photos::class, 'index']);
Route::view('about', 'about');
# file: bootstrap/app.php
<?php return Application::configure()->withMiddleware(function ($middleware) {{
    $middleware->alias(['member' => Member::class]);
}});
# file: app/Member.php
<?php class Member {{ function handle() {{}} }}
# file: app/Photo.php
<?php class Photo {{
    function address($end = '') {{ return url(implode('/', ['photos', $this->id, trim($end, '/')])); }}
    function leave() {{ return redirect()->route('shop.photo', 1); }}
    function owner($request) {{ return $request->route('shop.photo'); }}
}}
# file: resources/views/about.blade.php
<a href="{{{{ route('shop.photo', 1) }}}}"></a> <a href="/photos"></a>
# file: tests/ShopTest.php
<?php class ShopTest extends Base {{
    function test_path() {{ $this->actingAs($user)->getJson("/photos/{{$id}}/view?size=1")->json('data'); }}
    function test_name() {{ $this->json('GET', route('shop.photo', 1)); }}
    function test_model() {{ $photo = new Photo; $this->get($photo->address('/view')); }}
    function test_list() {{ $this->get('photos'); $this->cache->get('key'); }}
    function test_about() {{ $this->get('/about'); }}
    function test_onward() {{ $this->followingRedirects()->get('/about'); }}
}}
"""


def test_a_change_selects_the_tests_that_request_it(app):
    shop = app(SHOP)
    requesting = {f"ShopTest.test_{each}" for each in ("path", "name", "model", "onward")}
    assert shop.tests(SHOW) == shop.tests("Member.handle") == requesting
    assert shop.tests("Photos.index") == {"ShopTest.test_list", "ShopTest.test_onward"}
    assert shop.tests("resources/views/about.blade.php") == {"ShopTest.test_about", "ShopTest.test_onward"}


def test_a_link_that_is_requested_at_once_is_of_that_method_only(app):
    files = SHOP.replace("Route::view(", "Route::put('photos/{photo}/view', Photos::class); Route::view(")
    assert "tests/ShopTest.php::ShopTest.test_model" not in app(files).users("route:PUT /photos/{photo}/view")


def test_removing_a_name_breaks_its_links(app):
    assert app(SHOP).broken_by("routes/web.php", "name('photo')", "name('picture')") == {
        "app/Photo.php::Photo.leave",
        "resources/views/about.blade.php",
        "tests/ShopTest.php::ShopTest.test_name",
    }


def test_middleware_comes_from_the_kernel_and_the_controller(app):
    shop = app(r"""
# file: app/Kernel.php
<?php use Illuminate\Foundation\Http\Kernel as Base;
class Kernel extends Base {
    protected $middleware = [Always::class];
    protected $middlewareGroups = ['web' => ['session']];
    protected $middlewareAliases = ['session' => Session::class, 'admin' => Admin::class];
}
class Always { function handle() {} }
class Session { function handle() {} }
class Admin { function handle() {} }
class Users { function __construct() { $this->middleware('admin'); } function index() {} }
# file: routes/web.php
<?php Route::get('a', fn () => 1)->middleware('web');
Route::get('b', [Users::class, 'index']);
""")
    assert shop.users("Always.handle") == {"route:GET /a", "route:GET /b"}
    assert shop.users("Session.handle") == {"route:GET /a"}
    assert shop.users("Admin.handle") == {"route:GET /b"}


def test_a_controller_s_service_is_reached_through_its_routes(app):
    shop = app(r"""
# file: composer.json
{"type": "project", "require": {"laravel/framework": "^12"}}
# file: app/Tags.php
<?php class Tags { function names() {} }
class Pages extends Illuminate\Routing\Controller {
    function __construct(protected Tags $tags) {}
    function names() { return $this->tags->names(); }
    function home() {}
    function unrouted() {}
}
# file: routes/web.php
<?php Route::get('a', [Pages::class, 'names']);
Route::get('b', [Pages::class, 'home']);
# file: tests/PagesTest.php
<?php class PagesTest extends Base {
    function test_a() { $this->get('/a'); }
    function test_b() { $this->get('/b'); }
}
""")
    assert shop.tests("Tags.names") == {"PagesTest.test_a"}
    assert not shop.project.dead().dead


def test_a_policy_that_laravel_finds_by_its_folder_may_run_in_any_test(app):
    shop = app(r"""
# file: composer.json
{"type": "project", "require": {"laravel/framework": "^12"}}
# file: app/Policies/PagePolicy.php
<?php class PagePolicy { function update($user) {} }
# file: app/Pages.php
<?php class Pages { function home($page) { Gate::authorize('update', $page); } }
# file: routes/web.php
<?php Route::get('a', [Pages::class, 'home']);
# file: tests/PagesTest.php
<?php class PagesTest extends Base { function test_a() { $this->get('/a'); } }
""")
    assert shop.tests("PagePolicy.update") == {"PagesTest.test_a"}
