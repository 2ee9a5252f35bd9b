// Describes the common classes of the JDK that runs it. Use the newest release:
//     java scripts/DescribeJdk.java > codeintel/languages/java/jdk.txt
// Each line is a class's full name and then its declaration, with all of its public ancestors and as
// much of its members as it takes to choose an overload and to know the type of a call.
import java.lang.reflect.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.*;

public class DescribeJdk {
    static final Pattern PACKAGES = Pattern.compile(
        "java\\.(io|math|net|sql|text|security|lang(\\.(annotation|ref|reflect))?"
        + "|nio(\\.(channels|charset|file(\\.attribute)?))?|time(\\.(format|temporal))?"
        + "|util(\\.(concurrent(\\.(atomic|locks))?|function|jar|logging|regex|stream|zip))?)");
    // Written by hand in library.java.txt.
    static final Set<Class<?>> BUILT_IN = Set.of(Object.class, Enum.class);
    // What arithmetic makes of each box.
    static final Map<Class<?>, String> PROMOTED = Map.of(Byte.class, "int", Short.class, "int", Character.class, "int",
        Integer.class, "int", Long.class, "long", Float.class, "float", Double.class, "double", Boolean.class, "boolean");

    static final Map<String, Class<?>> described = new TreeMap<>();
    static Map<String, Long> namesakes;

    public static void main(String[] args) throws Exception {
        try (var files = Files.walk(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules"))) {
            for (Path file : files.filter(each -> each.toString().matches(".*/\\w+\\.class")).toList()) {
                String name = file.subpath(2, file.getNameCount()).toString().replace(".class", "").replace('/', '.');
                if (PACKAGES.matcher(name.replaceFirst("\\.\\w+$", "")).matches()) {
                    include(Class.forName(name, false, ClassLoader.getPlatformClassLoader()));
                }
            }
        }
        namesakes = described.values().stream().collect(Collectors.groupingBy(Class::getSimpleName, Collectors.counting()));
        System.out.println("// Written by scripts/DescribeJdk.java from Java " + Runtime.version().feature() + ".");
        described.forEach((name, type) -> {
            if (!BUILT_IN.contains(type)) System.out.println(name + " " + declaration(type));
        });
    }

    static void include(Class<?> type) {
        if (type.getDeclaringClass() != null) include(type.getDeclaringClass());
        else if (isVisible(type) && described.put(type.getName(), type) == null) includeBases(type);
    }

    static void includeBases(Class<?> type) {
        bases(type).forEach(base -> include(raw(base)));
        nested(type).forEach(DescribeJdk::includeBases);
    }

    static boolean isVisible(int modifiers) { return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers); }

    static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers()) && !type.isAnnotation() && type.getModule().isExported(type.getPackageName());
    }

    static Class<?> raw(Type type) { return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type); }

    static Stream<Class<?>> nested(Class<?> type) {
        return Stream.of(type.getDeclaredClasses()).filter(DescribeJdk::isVisible).sorted(Comparator.comparing(Class::getName));
    }

    static Stream<Type> declaredBases(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
            .filter(base -> base != Object.class);
    }

    /** A hidden base, such as AbstractStringBuilder, gives way to its own bases. */
    static Stream<Type> bases(Class<?> type) {
        return declaredBases(type).flatMap(base -> isVisible(raw(base)) ? Stream.of(base) : bases(raw(base))).distinct();
    }

    static Stream<Method> methods(Class<?> type) {
        var ofHiddenBases = declaredBases(type).map(DescribeJdk::raw).filter(base -> !isVisible(base)).flatMap(DescribeJdk::methods);
        var own = Stream.of(type.getDeclaredMethods()).filter(each -> isVisible(each.getModifiers()) && !each.isSynthetic()).toList();
        return Stream.concat(own.stream(), ofHiddenBases.filter(each -> own.stream().noneMatch(mine -> overrides(mine, each))));
    }

    static boolean overrides(Method one, Method other) {
        return one.getName().equals(other.getName()) && Arrays.equals(one.getParameterTypes(), other.getParameterTypes());
    }

    /** Whether a base already says all that there is to say of the method. */
    static boolean repeats(Class<?> type, Method method) {
        if (functionalMethod(type).equals(Optional.of(method)) || Modifier.isStatic(method.getModifiers())) return false;
        return Stream.concat(bases(type).map(DescribeJdk::raw), Stream.of(Object.class))
            .filter(base -> type.isInterface() || !base.isInterface())
            .flatMap(base -> Stream.of(base.getMethods()))
            .filter(each -> type.isInterface() || !each.getDeclaringClass().isInterface())
            .filter(each -> each.getDeclaringClass() != Object.class || method.getName().matches("equals|hashCode"))
            .filter(each -> overrides(method, each) && !each.isSynthetic())
            .anyMatch(each -> name(each.getGenericReturnType()).equals(name(method.getGenericReturnType())));
    }

    /** The method that a lambda of this type implements. */
    static Optional<Method> functionalMethod(Class<?> type) {
        var found = Stream.of(type.getMethods())
            .filter(each -> Modifier.isAbstract(each.getModifiers()))
            .filter(each -> Stream.of(Object.class.getMethods()).noneMatch(root -> overrides(each, root))).toList();
        return type.isInterface() && found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }

    /** Whether its arguments tell anything: a type argument, or the types of a lambda's parameters. */
    static boolean infers(Executable member) {
        return member.getTypeParameters().length > 0
            || Stream.of(member.getParameterTypes()).anyMatch(type -> type.isAnnotationPresent(FunctionalInterface.class));
    }

    static String declaration(Class<?> type) {
        var members = new TreeSet<String>();
        Stream.of(type.getDeclaredFields()).filter(field -> isVisible(field.getModifiers()))
            .collect(Collectors.groupingBy(field -> name(field.getGenericType()), Collectors.mapping(Field::getName, Collectors.toCollection(TreeSet::new))))
            .forEach((held, names) -> members.add(held + " " + String.join(",", names) + ";"));
        if (PROMOTED.containsKey(type)) members.add(PROMOTED.get(type) + " promoted_;");
        for (var constructor : type.getConstructors()) {
            if (type.getTypeParameters().length > 0 || infers(constructor)) {
                members.add(generics(constructor) + type.getSimpleName() + parameters(constructor) + "{}");
            }
        }
        methods(type).filter(each -> !repeats(type, each)).collect(Collectors.groupingBy(Method::getName)).values().forEach(overloads -> members.addAll(overloads(type, overloads)));
        nested(type).forEach(each -> members.add(declaration(each)));
        String bases = bases(type).map(DescribeJdk::name).collect(Collectors.joining(","));
        // The reader tells a superclass from an interface only to find the constructor that it calls.
        return (type.isInterface() ? "interface " : "class ") + type.getSimpleName() + generics(type)
            + (bases.isEmpty() ? "" : (type.isInterface() ? " extends " : " implements ") + bases) + "{" + String.join("", members) + "}";
    }

    static List<String> overloads(Class<?> type, List<Method> overloads) {
        Method first = overloads.get(0);
        boolean canBeExtended = type.isInterface() || !Modifier.isFinal(type.getModifiers())
            && Stream.of(type.getDeclaredConstructors()).anyMatch(each -> isVisible(each.getModifiers()));
        boolean areAlike = overloads.stream().allMatch(each -> !infers(each) && each.getGenericReturnType().equals(first.getGenericReturnType()));
        boolean isInherited = bases(type).flatMap(base -> Stream.of(raw(base).getMethods())).anyMatch(each -> each.getName().equals(first.getName()));
        if (areAlike && !canBeExtended && !isInherited) {
            // No base or subclass adds a rival, so which one is called makes no difference.
            return first.getReturnType() == void.class ? List.of() : List.of(name(first.getGenericReturnType()) + " " + first.getName() + "(Object...a){}");
        }
        var written = new ArrayList<String>();
        for (Method each : overloads) {
            // Only the method that a lambda implements is left abstract.
            String text = (Modifier.isStatic(each.getModifiers()) ? "static " : "") + generics(each) + name(each.getGenericReturnType())
                + " " + each.getName() + parameters(each) + (functionalMethod(type).equals(Optional.of(each)) ? ";" : "{}");
            written.add(text);
            // An array in place of the arguments gives the type of its elements.
            if (each.isVarArgs() && each.getTypeParameters().length > 0) written.add(text.replace("...", "[] "));
        }
        return written;
    }

    static String parameters(Executable member) {
        Type[] types = member.getGenericParameterTypes();
        return IntStream.range(0, types.length).mapToObj(at -> {
            boolean isRest = member.isVarArgs() && at == types.length - 1;
            return (isRest ? name(types[at]).replaceFirst("\\[]$", "...") : name(types[at]) + " ") + (char) ('a' + at);
        }).collect(Collectors.joining(",", "(", ")"));
    }

    static String generics(GenericDeclaration declaration) {
        var parameters = Stream.of(declaration.getTypeParameters()).map(each -> {
            var bounds = Stream.of(each.getBounds()).filter(bound -> bound != Object.class).map(DescribeJdk::name).toList();
            return each.getName() + (bounds.isEmpty() ? "" : " extends " + String.join("&", bounds));
        }).toList();
        return parameters.isEmpty() ? "" : "<" + String.join(",", parameters) + ">";
    }

    /** A class goes by its bare name if no other has it. A wildcard goes by its bound. */
    static String name(Type type) {
        if (type instanceof ParameterizedType generic) {
            return name(generic.getRawType()) + Stream.of(generic.getActualTypeArguments()).map(DescribeJdk::name).collect(Collectors.joining(",", "<", ">"));
        }
        if (type instanceof WildcardType wildcard) {
            Type bound = (wildcard.getLowerBounds().length > 0 ? wildcard.getLowerBounds() : wildcard.getUpperBounds())[0];
            return bound == Object.class ? "?" : name(bound);
        }
        if (type instanceof GenericArrayType array) return name(array.getGenericComponentType()) + "[]";
        if (!(type instanceof Class<?> plain)) return type.getTypeName();
        if (plain.isArray()) return name(plain.getComponentType()) + "[]";
        if (plain.getDeclaringClass() != null) return name(plain.getDeclaringClass()) + "." + plain.getSimpleName();
        boolean isUnique = described.containsKey(plain.getName()) && namesakes.get(plain.getSimpleName()) == 1;
        return isUnique ? plain.getSimpleName() : plain.getName();
    }
}
