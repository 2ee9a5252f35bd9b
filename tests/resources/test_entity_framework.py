MODEL = {
    "Shop/Entities.cs": """
        namespace Shop;
        public enum State { Open }
        public abstract class Row { public int Id { get; set; } }
        public class Cart : Row {
            public State State { get; set; }
            public decimal Total { get; private set; }
            [Column("memo")] public string Note { get; set; }
            [NotMapped] public int Seen { get; set; }
            public bool IsEmpty => Total == 0;
            public List<Line> Lines { get; set; }
        }
        public class Line : Row { public int Count { get; set; } }
        [Table("people")] public class Buyer : Row {}
    """,
    "Shop/Store.cs": """
        using Microsoft.EntityFrameworkCore;
        namespace Shop;
        public class Store : DbContext {
            public DbSet<Cart> Carts => Set<Cart>();
            public DbSet<Line> Lines { get; set; }
            void OnModelCreating(ModelBuilder model) {
                model.Entity<Cart>(cart => cart.Property(each => each.Total).HasColumnName("sum"));
            }
        }
        class LineMap : IEntityTypeConfiguration<Line> {
            public void Configure(EntityTypeBuilder<Line> line) { line.ToTable("cart_lines"); }
        }
        class Reports(Store store) {
            public object Totals() => store.Carts.Select(cart => cart.Total);
            public object Buyers() => store.Set<Buyer>();
        }
    """,
}


def migration(name, up, down=""):
    source = f"""public class M{name[0]} : Migration {{
  protected override void Up(MigrationBuilder builder) {{ {up} }}
  protected override void Down(MigrationBuilder builder) {{ {down} }}
}}"""
    return {f"Shop/Migrations/{name}.cs": source}


def test_entities_declare_their_tables_and_columns(app):
    shop = app(MODEL)
    assert shop.resources("column") == {
        *("carts.id", "carts.state", "carts.sum", "carts.memo"),
        *("cart_lines.id", "cart_lines.count", "people.id"),
    }
    assert "Shop/Store.cs::Reports.Totals" in shop.affected("column:carts.sum")
    assert "Shop/Store.cs::Reports.Totals" not in shop.affected("column:carts.memo")
    assert "Shop/Store.cs::Reports.Buyers" in shop.users("table:people")


def test_migrations_decide_and_dropping_a_column_breaks_its_property(app):
    start = """builder.CreateTable(name: "Baskets", columns: table => new {
        Id = table.Column<int>().Annotation("a", 1),
        Sum = table.Column<int>(name: "total"), Old = table.Column<int>() });"""
    change = """builder.RenameTable(name: "Baskets", newName: "Carts");
        builder.RenameColumn(name: "total", table: "Carts", newName: "sum");
        builder.AddColumn<string>(name: "memo", table: "Carts");
        builder.DropColumn(name: "Old", table: "Carts");"""
    shop = app(
        MODEL
        | migration("1_Start", start, 'builder.DropTable(name: "Baskets");')
        | migration("2_Change", change)
    )
    columns = {each for each in shop.resources("column") if each.startswith(("carts", "baskets"))}
    assert columns == {"carts.id", "carts.sum", "carts.memo"}
    assert "Shop/Entities.cs::Cart.Total" in shop.broken_by("Shop/Migrations/2_Change.cs", '"Old"', '"sum"')
