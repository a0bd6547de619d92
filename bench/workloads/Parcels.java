// SPDX-License-Identifier: GPL-3.0-or-later
// Sends parcels through a tree of sorters, so that allocations have some thousands of stacks.
// Usage: java Parcels COUNT

import java.util.SplittableRandom;

public class Parcels {
    // Larger than the allocation buffer that the benchmark sets, so that JFR samples every one.
    private static final int PARCEL_BYTES = 2100;
    private static final int LEVELS = 12;

    static volatile byte[] delivered;

    static void sendNorth(int postcode, int levels) {
        sort(postcode, levels);
    }

    static void sendSouth(int postcode, int levels) {
        sort(postcode, levels);
    }

    static void sort(int postcode, int levels) {
        if (levels == 0) {
            delivered = new byte[PARCEL_BYTES];
        } else if ((postcode >> levels & 1) == 0) {
            sendNorth(postcode, levels - 1);
        } else {
            sendSouth(postcode, levels - 1);
        }
    }

    public static void main(String[] arguments) {
        SplittableRandom postcodes = new SplittableRandom(1);

        for (int left = Integer.parseInt(arguments[0]); left > 0; left--) {
            sort(postcodes.nextInt(), LEVELS);
        }
    }
}
