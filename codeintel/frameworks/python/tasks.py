"""Task queues, schedulers and signals: Celery, Dramatiq, RQ, APScheduler and Blinker."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a task queue or signal",
    entry_points=(
        EntryPoint(decorators="task shared_task periodic_task actor job scheduled_job connect connect_via"),
        EntryPoint(bases="celery.*", perhaps="Celery may register the subclasses of its base"),
    ),
)
