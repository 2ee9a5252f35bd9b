"""Jakarta EE: injection, persistence, REST, servlets, web sockets and beans."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Jakarta EE",
    entry_points=(
        EntryPoint(
            decorators="""
                Inject PostConstruct PreDestroy Entity MappedSuperclass Embeddable Converter PrePersist
                PostPersist PreUpdate PostUpdate PreRemove PostRemove PostLoad ws.rs.* WebServlet
                WebFilter WebListener ServerEndpoint OnOpen OnMessage OnClose OnError ApplicationScoped
                RequestScoped SessionScoped Stateless Stateful MessageDriven Produces
            """
        ),
        EntryPoint(bases="HttpServlet"),
    ),
)
