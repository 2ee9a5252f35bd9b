"""The language's own library."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a library",
    entry_points=(
        EntryPoint(
            decorators="""
            SpringBootApplication Component Service Repository Controller RestController Configuration
            AutoConfiguration ControllerAdvice RestControllerAdvice ConfigurationProperties Bean
            *Mapping ExceptionHandler ModelAttribute InitBinder EventListener TransactionalEventListener
            Scheduled KafkaListener KafkaHandler RabbitListener RabbitHandler JmsListener SqsListener
            Autowired Inject PostConstruct PreDestroy Aspect Around Pointcut aspectj.*.Before
            aspectj.*.After* Entity MappedSuperclass Embeddable Converter PrePersist PostPersist
            PreUpdate PostUpdate PreRemove PostRemove PostLoad ws.rs.* WebServlet WebFilter WebListener
            ServerEndpoint OnOpen OnMessage OnClose OnError ApplicationScoped RequestScoped
            SessionScoped Stateless Stateful MessageDriven Produces Provides Binds Module
            AndroidEntryPoint HiltAndroidApp JavascriptInterface Keep Preview Subscribe JsonCreator
            JsonValue JsonProperty JsonAnyGetter JsonAnySetter AutoService Mojo TaskAction Benchmark
            Setup TearDown Given When Then RunWith Suite
        """
        ),
        EntryPoint(
            bases="""
            *TestCase *Activity Application android.*Service BroadcastReceiver ContentProvider
            HttpServlet AbstractProcessor JpaRepository CrudRepository
        """
        ),
        EntryPoint(members="provider"),
    ),
    inert_decorators="""
            Deprecated *Nullable NonNull* Nonnull NotNull NullMarked CheckReturnValue CheckForNull
            Contract CanIgnoreReturnValue VisibleForTesting SuppressFBWarnings SuppressLint GuardedBy
            Immutable ThreadSafe NotThreadSafe Beta Retention Target Documented Inherited Repeatable
            Transactional lombok.* Disabled Ignore DisplayName Throws Jvm* Volatile Synchronized
            Transient OptIn Experimental* PublishedApi MustBeDocumented Composable RequiresApi
            WorkerThread MainThread UiThread
        """,
    pure_calls="*Of *OfNotNull empty* lazy Regex toRegex trimIndent trimMargin",
    inert_bases="Object Any Enum Serializable Cloneable",
)
