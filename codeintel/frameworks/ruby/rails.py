"""Rails."""

from codeintel.frameworks.description import EntryPoint, Framework
from codeintel.frameworks.ruby._rails.methods import MEANINGS

_TESTS = (
    "ActiveSupport.TestCase ActionDispatch.IntegrationTest ActionDispatch.SystemTestCase Action*.TestCase"
)


def _plugin() -> object:
    from codeintel.frameworks.ruby._rails.plugin import PLUGIN  # loads the reader, which no query needs

    return PLUGIN


FRAMEWORK = Framework(
    "Rails",
    entry_points=(
        EntryPoint(bases="Rails.Application Rails.Engine Rails.Railtie"),
        EntryPoint(
            files="""**/app/controllers/ **/app/channels/ **/app/mailboxes/
                **/db/migrate/ **/db/post_migrate/ **/lib/generators/""",
            names="*",
            kinds="class",
        ),
        EntryPoint(bases=_TESTS, members="*setup *teardown run app default_url_options"),
        EntryPoint(members="as_json to_param to_partial_path perform"),
        EntryPoint(
            files="app/ config/",
            kinds="class",
            perhaps="frameworks find the classes in this folder by their names",
        ),
    ),
    loaded_files="**/config/**/*.rb **/db/*schema.rb !**/config/sitemap.rb !**/config/schedule.rb",
    run_files="**/db/ **/app/views/ **/config/*.rb",
    inert_bases=f"ActiveRecord.Base {_TESTS}",
    listed_bases="ActiveRecord.Base",
    meanings=MEANINGS,
    plugin=_plugin,
)
