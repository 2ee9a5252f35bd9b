"""Routes and requests in Go."""

MODULE = {"go.mod": "module example.com/a\n"}

STANDARD = MODULE | {
    "api/api.go": """
        package api
        import "net/http"
        func Routes() http.Handler {
            mux := http.NewServeMux()
            mux.HandleFunc("GET /items/{id}", show)
            mux.HandleFunc("DELETE /items/{id}", remove)
            mux.Handle("/files/", http.HandlerFunc(files))
            return auth(mux)
        }
        func show(w http.ResponseWriter, r *http.Request) {}
        func remove(w http.ResponseWriter, r *http.Request) {}
        func files(w http.ResponseWriter, r *http.Request) {}
        func auth(next http.Handler) http.Handler {
            return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
        }
    """,
    "main.go": """
        package main
        import ("net/http"; "example.com/a/api")
        func home(w http.ResponseWriter, r *http.Request) {}
        func logged(next http.Handler) http.Handler { return next }
        func serve(handler http.Handler) { (&http.Server{Handler: logged(handler)}).ListenAndServe() }
        func main() {
            root := http.NewServeMux()
            root.HandleFunc("GET /{$}", home)
            root.Handle("/v1/", http.StripPrefix("/v1", api.Routes()))
            serve(root)
        }
    """,
    "client/client.go": """
        package client
        import ("fmt"; "net/http"; "net/url")
        type Client struct{ base string }
        func (c *Client) send(method, path string) {
            u, _ := url.Parse(c.base + path)
            request, _ := http.NewRequest(method, u.String(), nil)
            http.DefaultClient.Do(request)
        }
        func (c *Client) Show(id int) { c.send(http.MethodGet, fmt.Sprintf("/v1/items/%d", id)) }
        func (c *Client) Remove(id string) { c.send("DELETE", "/v1/items/"+id) }
        func Elsewhere() { http.Get("https://api.github.com/v1/items/1") }
    """,
}


def test_nested_muxes_keep_the_prefix_that_is_stripped(app):
    assert app(STANDARD).resources("route") == {
        "GET /",
        "GET /v1/items/{id}",
        "DELETE /v1/items/{id}",
        "ANY /v1/files/{...}",
    }


def test_what_wraps_a_mux_runs_for_its_routes_alone(app):
    site = app(STANDARD)
    assert site.used_by("route:GET /v1/items/1") == {
        "api/api.go::show",
        "api/api.go::auth",
        "main.go::logged",
    }
    assert site.used_by("route:GET /") == {"main.go::home", "main.go::logged"}


def test_a_request_belongs_to_the_caller_that_gives_its_path(app):
    site = app(STANDARD)
    assert site.users("route:GET /v1/items/1") == {"client/client.go::Client.Show"}
    assert site.users("route:DELETE /v1/items/1") == {"client/client.go::Client.Remove"}


def test_a_request_that_only_serves_as_an_argument_reaches_no_route(app):
    test = """
        package main
        import ("net/http"; "net/http/httptest"; "testing")
        func TestArgument(t *testing.T) {
            r, _ := http.NewRequest("GET", "/", nil)
            r.Header.Set("Accept", "text/plain")
            language(r)
        }
        func TestServed(t *testing.T) {
            r := httptest.NewRequest("GET", "/", nil)
            later := r.WithContext(nil)
            http.DefaultServeMux.ServeHTTP(nil, later)
        }
    """
    language = 'package main\nimport "net/http"\nfunc language(r *http.Request) {}\n'
    site = app(STANDARD | {"main_test.go": test, "language.go": language})
    assert site.users("route:GET /") == {"main_test.go::TestServed"}


def test_code_that_fetches_any_site_is_no_client_of_ours(app):
    crawler = """
        package crawl
        import ("net/http"; "os")
        func Home() { http.Get(os.Args[1] + "/") }
        func Page() { http.Get(os.Args[2]) }
    """
    test = 'package crawl\nimport "testing"\nfunc TestPage(t *testing.T) { Page() }\n'
    site = app(STANDARD | {"crawl/crawl.go": crawler, "crawl/crawl_test.go": test})
    assert "TestPage" not in site.tests("api/api.go::show")


def test_gin(app):
    source = """
        package main
        import "github.com/gin-gonic/gin"
        func main() {
            g := gin.New()
            g.RemoveExtraSlash = true
            g.Match([]string{"GET", "HEAD"}, "/health", health)
            admin := g.Group("/admin")
            admin.Use(auth)
            users(admin.Group("/users"))
        }
        func users(g *gin.RouterGroup) { g.DELETE("/:id", audit, remove) }
        func auth(c *gin.Context) {}
        func audit(c *gin.Context) {}
        func health(c *gin.Context) {}
        func remove(c *gin.Context) {}
    """
    site = app(MODULE | {"main.go": source})
    assert site.resources("route") == {"GET /health", "HEAD /health", "DELETE /admin/users/{id}"}
    assert site.used_by("route:/admin/users/1") == {"main.go::auth", "main.go::audit", "main.go::remove"}
    assert site.used_by("route:GET /health") == {"main.go::health"}


def test_chi(app):
    source = """
        package main
        import ("net/http"; "github.com/go-chi/chi/v5")
        type API struct{ http.Handler }
        func newAPI() *API {
            api := &API{}
            api.Handler = routes()
            return api
        }
        func routes() http.Handler {
            r := chi.NewRouter()
            r.Route("/songs", func(r chi.Router) {
                r.Get("/", list)
                r.With(auth).Post("/{id}", list)
                covers(r)
            })
            r.Route("/albums", albums)
            return r
        }
        func covers(r chi.Router) { r.Get("/covers", list) }
        func albums(r chi.Router) { r.Method("PUT", "/{id:[0-9]+}", http.HandlerFunc(list)) }
        func main() { chi.NewRouter().Mount("/api", newAPI()) }
        func auth(next http.Handler) http.Handler { return next }
        func list(w http.ResponseWriter, r *http.Request) {}
    """
    site = app(MODULE | {"main.go": source})
    assert site.resources("route") == {
        "GET /api/songs",
        "POST /api/songs/{id}",
        "GET /api/songs/covers",
        "PUT /api/albums/{id}",
    }
    assert {each for each in site.users("main.go::auth") if "route:" in each} == {
        "route:POST /api/songs/{id}"
    }


def test_gorilla_and_echo(app):
    source = """
        package main
        import ("net/http"; "github.com/gorilla/mux"; "github.com/labstack/echo/v4")
        func main() {
            r := mux.NewRouter()
            api := r.PathPrefix("/api").Subrouter()
            api.HandleFunc("/items/{id}", show).Methods("GET", http.MethodPut).Name("item")
            api.Methods("POST").Path("/items").HandlerFunc(show)
            r.PathPrefix("/static/").HandlerFunc(show)
            echo.New().Group("/echo").GET("/:word", say)
        }
        func show(w http.ResponseWriter, r *http.Request) {}
        func say(c echo.Context) error { return nil }
    """
    assert app(MODULE | {"main.go": source}).resources("route") == {
        "GET /api/items/{id}",
        "PUT /api/items/{id}",
        "POST /api/items",
        "ANY /static/{...}",
        "GET /echo/{word}",
    }
