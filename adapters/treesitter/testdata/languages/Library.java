package org.example.library;

import java.util.*;

/** Lends books. */
@Service
public class Library<T extends Comparable<T>> implements Iterable<T> {
    public static final int MAX_LOANS = 5, MAX_DAYS = 21;
    private final List<T> items = new ArrayList<>();

    public Library(List<T> items) {
        this.items.addAll(items);
    }

    public void lend(T item) {
        lend(item, MAX_DAYS);
    }

    public void lend(T item, int days) throws IllegalStateException {
        class Local {}
    }

    @Override
    public Iterator<T> iterator() {
        return items.iterator();
    }

    public static <K, V> Map<K, V> index(Collection<V> values) {
        return new HashMap<>();
    }

    public enum Status {
        AVAILABLE("in"),
        LENT("out");

        Status(String label) {}

        boolean free() {
            return this == AVAILABLE;
        }
    }

    interface Listener<E> {
        int PRIORITY = 1;

        void on(E event);
    }

    record Loan(String member, int days) {
        Loan {
            Objects.requireNonNull(member);
        }
    }
}

@interface Audited {
    String value() default "";
}
