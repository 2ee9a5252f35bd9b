"""Spring, with its messaging, its repositories and AspectJ's aspects."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "Spring",
    entry_points=(
        EntryPoint(
            decorators="""
                SpringBootApplication Component Service Repository Controller RestController Configuration
                AutoConfiguration ControllerAdvice RestControllerAdvice ConfigurationProperties Bean
                *Mapping ExceptionHandler ModelAttribute InitBinder EventListener
                TransactionalEventListener Scheduled KafkaListener KafkaHandler RabbitListener
                RabbitHandler JmsListener SqsListener Autowired Aspect Around Pointcut aspectj.*.Before
                aspectj.*.After*
            """
        ),
        EntryPoint(bases="JpaRepository CrudRepository"),
        EntryPoint(
            sibling_bases="*Repository",
            kinds="class",
            perhaps="never named, but Spring Data finds the class that implements a part of a repository",
        ),
    ),
    application_plugins=(
        "spring-boot-maven-plugin",
        "org.springframework.boot'",
        'org.springframework.boot"',
    ),
    inert_decorators="Transactional",
)
