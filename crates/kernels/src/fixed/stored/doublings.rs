//! Programs of sums and doublings for the built-in matrices. The example `word_programs` writes this
//! file. `scheme3-mds` has none, as its entries take all eight bits, and its FFT is shorter.

use hadamix_gf256::program::{Program, Step::*};

#[rustfmt::skip]
pub(in crate::fixed) const PROGRAMS: &[Program] = &[
    // MixColumns: 3 doublings and 11 sums.
    Program::square(&[
        Add(0, 1), Add(2, 0), Add(2, 3), Add(3, 4), Add(7, 5), Double(4), Double(5),
        Double(6), Add(8, 9), Add(9, 0), Add(6, 10), Add(7, 11), Add(13, 14), Add(14, 15),
    ], &[12, 16, 15, 17]),
    // InvMixColumns: 3 doublings and 11 sums.
    Program::square(&[
        Add(0, 2), Add(4, 3), Add(1, 5), Double(6), Add(4, 7), Add(1, 8), Add(0, 9),
        Double(8), Add(10, 11), Double(12), Add(13, 5), Add(9, 13), Add(14, 12), Add(16, 8),
    ], &[17, 14, 16, 15]),
    // Scheme 1: 4 doublings and 12 sums.
    Program::square(&[
        Add(2, 3), Add(1, 0), Add(0, 2), Double(4), Double(5), Add(7, 8), Add(7, 6),
        Add(8, 6), Add(9, 0), Double(10), Add(12, 6), Double(11), Add(12, 13), Add(1, 13),
        Add(14, 15), Add(3, 15),
    ], &[16, 17, 18, 19]),
    // Scheme 2: 12 doublings and 40 sums.
    Program::square(&[
        Add(5, 7), Add(8, 3), Add(1, 2), Double(10), Add(8, 6), Add(10, 12), Add(7, 13),
        Add(4, 13), Add(9, 1), Double(15), Add(17, 14), Add(15, 5), Add(18, 11), Add(3, 15),
        Add(0, 21), Add(22, 20), Double(22), Double(23), Add(8, 18), Add(25, 22), Double(14),
        Add(16, 28), Double(29), Double(26), Add(21, 31), Add(32, 12), Double(24), Double(33),
        Add(27, 7), Add(24, 4), Double(34), Add(36, 12), Double(27), Add(19, 35), Add(14, 34),
        Double(30), Add(40, 2), Add(0, 41), Add(44, 30), Add(46, 45), Add(37, 47), Add(43, 48),
        Add(46, 49), Add(16, 38), Add(51, 41), Add(21, 49), Add(52, 39), Add(50, 42), Add(36, 48),
        Add(39, 55), Add(41, 56), Add(58, 55),
    ], &[59, 50, 57, 53, 56, 52, 54, 47]),
    // Scheme 3: 32 doublings and 127 sums.
    Program::square(&[
        Add(9, 11), Add(8, 10), Add(12, 17), Add(5, 7), Add(17, 16), Add(13, 15), Add(6, 19),
        Add(21, 19), Add(16, 23), Add(11, 7), Add(18, 22), Add(24, 3), Add(16, 21), Add(28, 14),
        Add(10, 2), Add(4, 22), Add(29, 18), Add(32, 27), Add(33, 11), Add(2, 24), Add(34, 30),
        Add(26, 36), Add(34, 24), Add(37, 15), Add(37, 38), Add(31, 0), Double(24), Add(42, 36),
        Add(39, 7), Add(41, 1), Add(27, 1), Add(31, 20), Double(20), Add(35, 45), Add(48, 20),
        Double(50), Add(49, 33), Double(47), Double(32), Add(40, 47), Double(46), Add(31, 51),
        Double(43), Add(53, 31), Add(53, 20), Add(54, 53), Add(46, 56), Double(61), Double(56),
        Add(63, 61), Add(62, 64), Add(58, 19), Add(32, 54), Double(23), Double(54), Add(68, 70),
        Add(52, 23), Add(72, 69), Double(65), Add(66, 67), Add(19, 74), Double(73), Add(69, 76),
        Add(78, 63), Add(57, 66), Add(77, 23), Add(28, 44), Add(82, 75), Double(81), Double(83),
        Double(28), Add(86, 79), Add(85, 55), Add(86, 82), Double(71), Double(89), Double(66),
        Double(52), Add(84, 55), Add(92, 52), Add(93, 52), Double(96), Add(91, 28), Add(96, 98),
        Add(28, 97), Double(80), Add(44, 94), Add(52, 97), Add(100, 87), Add(61, 102), Add(74, 105),
        Double(103), Double(95), Double(99), Add(107, 95), Double(106), Add(107, 87), Add(101, 110),
        Add(25, 88), Add(40, 109), Double(94), Add(60, 113), Add(115, 44), Double(110), Add(118, 90),
        Add(102, 117), Add(119, 52), Add(114, 13), Add(123, 45), Add(121, 114), Double(115), Add(12, 124),
        Double(127), Double(125), Add(46, 126), Add(130, 108), Add(111, 47), Add(128, 76), Add(131, 133),
        Add(17, 76), Add(135, 129), Add(122, 136), Add(137, 46), Double(120), Add(138, 139), Add(134, 116),
        Add(104, 62), Add(140, 33), Add(143, 142), Add(133, 29), Add(23, 104), Add(23, 112), Add(147, 56),
        Add(138, 5), Add(134, 10), Add(150, 60), Add(141, 16), Add(140, 132), Add(136, 132), Add(146, 151),
        Add(93, 148), Add(32, 154), Add(22, 126), Add(152, 158), Add(112, 159), Add(9, 153), Add(35, 152),
        Add(32, 156), Add(161, 146), Add(112, 149), Add(157, 13), Add(163, 145), Add(142, 59), Add(166, 148),
        Add(96, 168), Add(32, 162), Add(59, 160), Add(167, 60), Add(171, 170),
    ], &[174, 144, 162, 143, 172, 165, 159, 149, 155, 164, 150, 161, 173, 169, 145, 166]),
];
