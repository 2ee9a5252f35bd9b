import pytest


def java(**classes):
    header = """package zoo;
import jakarta.persistence.*;
import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
"""
    return {f"src/main/java/zoo/{name}.java": header + source for name, source in classes.items()}


ENTITIES = java(
    Row="@MappedSuperclass class Row { @Id Long id; static int count; transient int seen; }",
    Place='@Embeddable class Place { String zipCode; @Column(name = "town") String city; }',
    ZooKeeper="""@Entity class ZooKeeper extends Row {
        String lastName;
        @Transient String greeting;
        @Embedded @AttributeOverride(name = "zipCode", column = @Column(name = "post")) Place home;
        @OneToMany(mappedBy = "keeper") List<Animal> animals;
        @ElementCollection List<String> skills;
    }""",
    Animal="""@Entity @Table(name = "animals") class Animal extends Row {
        String name;
        @Column(name = "name") String getName() { return name; }
        @ManyToOne ZooKeeper keeper;
        @ManyToMany @JoinTable(name = "friends", joinColumns = @JoinColumn(name = "one"),
            inverseJoinColumns = {@JoinColumn(name = "other")}) List<Animal> friends;
    }""",
    Bird="@Entity class Bird extends Animal { int wingSpan; }",
)
QUERIES = java(
    Animals='''interface Animals extends JpaRepository<Animal, Long> {
        List<Animal> findTop3ByKeeperLastNameIgnoreCaseOrderByNameDesc(String name);
        long countByKeeper_HomeCityIsNotNull();
        @Query("""
            select a from Animal a join fetch a.keeper k where k.home.zipCode = 'a.name'
        """) List<Animal> near();
        @Query("update Animal set name = :name where id = :id") void rename();
        @Query(value = "select name from animals", nativeQuery = true) List<String> findByNative();
    }''',
    Feeding="""class Feeding {
        Animals animals; EntityManager manager;
        void saves(Animal animal) { animals.save(animal); }
        void loads() { manager.find(ZooKeeper.class, 1); }
        void builds(StringBuilder query) {
            query.append("select k from ZooKeeper as k ");
            query.append("where k.lastName = :name");
        }
    }""",
)


def names(ids):
    return {each.rpartition("::")[2] for each in ids}


def test_entities_declare_their_tables_and_columns(app):
    assert app(ENTITIES).resources("column") == {
        *("zoo_keeper.id", "zoo_keeper.last_name", "zoo_keeper.post", "zoo_keeper.town"),
        *("animals.id", "animals.name", "animals.keeper_id", "animals.wing_span"),
        *("friends.one", "friends.other", "zoo_keeper_skills.zoo_keeper_id", "zoo_keeper_skills.skills"),
    }


def test_queries_use_the_columns_that_they_name(app):
    zoo = app(ENTITIES | QUERIES)
    derived = "Animals.findTop3ByKeeperLastNameIgnoreCaseOrderByNameDesc"
    assert names(zoo.users("column:zoo_keeper.last_name")) == {
        "ZooKeeper.lastName",
        derived,
        "Feeding.builds",
    }
    assert names(zoo.users("column:zoo_keeper.town")) == {
        "Place.city",
        "Animals.countByKeeper_HomeCityIsNotNull",
    }
    assert names(zoo.users("column:zoo_keeper.post")) == {"Place.zipCode", "Animals.near"}
    assert names(zoo.users("column:animals.name")) == {
        "Animal.name",
        derived,
        "Animals.rename",
        "Animals.findByNative",
    }
    assert "Feeding.saves" in names(zoo.users("table:animals"))
    assert "Feeding.loads" in names(zoo.users("table:zoo_keeper")) - names(zoo.users("table:animals"))


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        (
            "ZooKeeper keeper;",
            '@JoinColumn(name = "keeper_id") ZooKeeper carer;',
            {"findTop", "countBy", "near"},
        ),
        ("List<Animal> friends", "List<Animal> pals", set()),
    ],
)
def test_a_renamed_field_breaks_the_queries_that_name_it(app, old, new, broken):
    found = names(app(ENTITIES | QUERIES).broken_by("src/main/java/zoo/Animal.java", old, new))
    assert {each.removeprefix("Animals.")[:7] for each in found} == broken


def test_jpql_is_not_read_as_sql(app):
    zoo = app(
        java(
            Pen='@Entity class Pen { @Column(name = "size") int size; }',
            Pens="""interface Pens extends JpaRepository<Pen, Long> {
                @Query("select p.size from Pen p") int size(); }""",
        )
    )
    assert zoo.broken_by("src/main/java/zoo/Pen.java", 'name = "size"', 'name = "area"') == set()


def test_the_schema_decides_whether_names_are_in_snake_case(app):
    schema = {"src/main/resources/schema.sql": "create table ZooKeeper (id int, lastName text);"}
    assert names(app(ENTITIES | schema).users("column:zookeeper.lastname")) == {"ZooKeeper.lastName"}


def test_kotlin_entities_and_repositories(app):
    source = """
        import jakarta.persistence.Entity
        import org.springframework.data.repository.CrudRepository
        @Entity
        @Table(name = "pens")
        class Pen(
          @Column(name = "area") val size: Int,
        ) {
          var gateCode: String? = null
        }
        interface Pens : CrudRepository<Pen, Long> {
          fun findBySizeGreaterThan(size: Int): List<Pen>
        }
    """
    zoo = app({"src/main/kotlin/Pen.kt": source})
    assert zoo.resources("column") == {"pens.area", "pens.gate_code"}
    assert names(zoo.users("column:pens.area")) == {"Pen.size", "Pens.findBySizeGreaterThan"}
