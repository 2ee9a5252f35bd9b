"""Laravel's migrations, models and queries."""

import pytest

SHOP = r"""
# file: database/migrations/2020_01_01_start.php
<?php use Illuminate\Database\Migrations\Migration;
return new class extends Migration {
    function up() {
        Schema::create('people', function ($table) { $table->id(); $table->string('name')->index(); });
        Schema::create('orders', function ($t) {
            $t->id();
            $t->foreignIdFor(Person::class);
            $t->integer('sum');
            $t->text('note');
            $t->morphs('origin');
            $t->timestamps();
            $t->index('ghost');
        });
    }
    function down() { Schema::drop('orders'); }
};
# file: database/migrations/2021_01_01_rename.php
<?php return new class extends Migration {
    function up() {
        $tidy = function ($table) {
            $table->renameColumn('sum', 'total');
            $table->dropColumn(['note', 'updated_at']);
            $table->dropMorphs('origin');
        };
        Schema::table('orders', $tidy);
    }
};
# file: app/Person.php
<?php use Illuminate\Database\Eloquent\Model;
class Person extends Model {
    function orders() { return $this->hasMany(Purchase::class); }
}
# file: app/Purchase.php
<?php use Illuminate\Database\Eloquent\Model;
class Purchase extends Model {
    protected $table = 'orders';
    protected $fillable = ['total'];
    function person() { return $this->belongsTo(Person::class); }
    function scopeNewest($query) { return $query->latest('created_at'); }
}
"""


def test_migrations_make_the_schema(app):
    shop = app(SHOP)
    assert shop.resources("table") == {"people", "orders"}
    orders = {f"orders.{each}" for each in ("id", "person_id", "total", "created_at")}
    assert shop.resources("column") == {"people.id", "people.name", *orders}


def test_a_model_uses_what_it_lists_and_the_keys_of_its_relations(app):
    shop = app(SHOP)
    assert shop.users("column:orders.total") == {"app/Purchase.php::Purchase.fillable"}
    assert shop.users("column:orders.created_at") == {"app/Purchase.php::Purchase.scopeNewest"}
    relations = {"app/Person.php::Person.orders", "app/Purchase.php::Purchase.person"}
    assert shop.users("column:orders.person_id") == relations


@pytest.mark.parametrize(
    ("code", "columns"),
    [
        ("$order->id;", "orders.id"),
        ("Person::query()->where('id', 'name')->first();", "people.id"),
        ("Person::whereName('id');", "people.name"),
        ("$query = Purchase::newest(); $query->orderBy('id');", "orders.id"),
        ("$person->orders()->where([['id', '>', 1]]);", "orders.id"),
        ("Purchase::whereHas('person', fn ($q) => $q->where('id', 1));", "people.id"),
        ("Person::where(function ($q) { $q->orWhereNull('id'); });", "people.id"),
        ("Person::create(['name' => 'id']);", "people.name"),
        ("DB::table('orders')->selectRaw('sum(total)')->pluck('id');", "orders.total orders.id"),
        (
            "DB::table('orders')->join('people', 'people.id', '=', 'orders.person_id')->select('name as n');",
            "people.id orders.person_id people.name",
        ),
        ("DB::table('orders as o')->where('o.id', 1);", "orders.id"),
        ("$q = Person::query();" + "if ($a) { $q = $q->limit(1); }" * 40 + "$q->pluck('id');", "people.id"),
        ("Person::whereColumn('name', $other . '.id');", "people.name"),
        ("$rules = ['who' => 'required|exists:people,id'];", "people.id"),
        ("$request->only('name'); $cache->get('total');", ""),
    ],
)
def test_code_uses_the_columns_that_it_names(app, code, columns):
    shop = app(f"{SHOP}# file: app/use.php\n<?php function run(Purchase $order, Person $person) {{ {code} }}")
    used = {each.removeprefix("column:") for each in shop.used_by("run") if each.startswith("column:")}
    assert used == set(columns.split())


def test_dropping_a_column_breaks_its_users(app):
    shop = app(f"""{SHOP}# file: app/use.php
<?php function names() {{ return Person::pluck('name'); }}
function totals() {{ return Purchase::sum('total'); }}
""")
    broken = shop.broken_by("database/migrations/2021_01_01_rename.php", "['note',", "['total', 'note',")
    assert broken == {"app/use.php::totals", "app/Purchase.php::Purchase.fillable"}


@pytest.mark.parametrize(
    "pair",
    ["Category:categories", "SalesPerson:sales_people", "UserFeedback:user_feedback", "OldFish:old_fish"],
)
def test_a_table_is_named_by_the_plural_of_its_model(app, pair):
    model, table = pair.split(":")
    source = f"<?php use Illuminate\\Database\\Eloquent\\Model;\nclass {model} extends Model {{}}\n"
    start = SHOP.replace("'people'", f"'{table}'")
    shop = app(f"{start}# file: app/{model}.php\n{source}")
    assert f"app/{model}.php::{model}" in shop.users(f"table:{table}")
