//! Programs for the built-in matrices where any product is one instruction. The example `word_programs`
//! writes this file. Scheme 1 has none, as the program that is derived for it is faster.

use hadamix_gf256::program::{Program, Step::*};

#[rustfmt::skip]
pub(in crate::fixed) const PROGRAMS: &[Program] = &[
    // Scheme 2: 14 products and 42 sums.
    Program::square(&[
        Add(2, 0), Add(7, 6), Add(4, 5), Add(9, 10), Add(7, 3), Add(11, 12), Add(1, 3),
        Add(14, 8), Scale(0x09, 11), Add(16, 7), Add(9, 2), Scale(0x0d, 14), Add(5, 1), Add(11, 15),
        Add(12, 20), Scale(0x08, 21), Add(3, 18), Scale(0x0c, 15), Scale(0x09, 9), Add(25, 9), Double(13),
        Add(19, 14), Add(29, 26), Scale(0x0f, 24), Scale(0x0c, 22), Add(30, 31), Double(22), Scale(0x09, 24),
        Add(12, 35), Double(24), Add(27, 37), Add(11, 38), Double(21), Add(28, 23), Add(32, 36),
        Add(38, 40), Add(41, 33), Add(44, 34), Scale(0x0f, 21), Add(40, 22), Add(42, 46), Add(17, 45),
        Add(46, 44), Add(5, 50), Add(42, 47), Add(24, 48), Scale(0x0b, 21), Add(51, 39), Add(52, 51),
        Add(53, 23), Add(49, 54), Add(22, 53), Add(59, 55), Add(49, 43), Add(57, 61), Add(42, 58),
    ], &[62, 63, 60, 56, 61, 49, 55, 51]),
    // Scheme 3: 26 products and 111 sums.
    Program::square(&[
        Add(5, 7), Add(15, 13), Add(15, 14), Add(6, 18), Add(12, 14), Add(7, 19), Add(4, 7),
        Add(17, 20), Add(10, 8), Add(23, 22), Add(11, 7), Add(3, 1), Add(10, 11), Add(17, 16),
        Add(25, 6), Add(11, 9), Add(30, 5), Add(0, 27), Add(3, 18), Add(17, 27), Add(28, 18),
        Double(26), Add(15, 26), Add(38, 3), Add(2, 33), Scale(0x1d, 29), Add(2, 34), Double(39),
        Add(36, 21), Add(43, 41), Add(45, 15), Add(31, 24), Add(42, 44), Add(32, 40), Double(42),
        Add(29, 31), Add(49, 47), Scale(0x1d, 40), Add(51, 27), Scale(0x1d, 32), Add(55, 21), Add(50, 53),
        Add(47, 23), Add(57, 18), Scale(0x1f, 23), Scale(0x69, 21), Scale(0x1d, 31), Add(62, 60), Add(52, 63),
        Scale(0x17, 58), Add(48, 61), Add(39, 55), Scale(0x1d, 58), Scale(0x13, 52), Add(64, 65), Double(54),
        Add(71, 29), Scale(0x1f, 52), Scale(0xbe, 65), Add(37, 70), Add(39, 73), Add(23, 74), Add(69, 68),
        Add(78, 74), Scale(0x83, 71), Add(67, 7), Add(71, 66), Add(46, 79), Add(46, 73), Add(76, 80),
        Scale(0x13, 32), Add(84, 86), Add(75, 87), Scale(0x08, 52), Scale(0x08, 32), Double(32), Add(81, 89),
        Add(46, 91), Scale(0x0e, 82), Add(94, 88), Double(35), Add(96, 69), Add(93, 92), Add(52, 95),
        Add(48, 85), Add(77, 91), Scale(0x1d, 52), Scale(0x08, 48), Add(85, 98), Add(102, 90), Add(95, 103),
        Add(97, 17), Scale(0x0a, 48), Add(105, 107), Add(11, 83), Add(106, 110), Add(104, 95), Add(108, 106),
        Scale(0x1d, 35), Add(56, 112), Add(111, 114), Add(109, 35), Add(113, 115), Add(118, 73), Add(98, 116),
        Add(95, 109), Add(59, 99), Add(115, 68), Add(36, 123), Add(122, 102), Add(89, 117), Add(126, 120),
        Add(72, 54), Add(126, 128), Add(129, 116), Add(102, 128), Add(118, 100), Add(118, 125), Add(47, 131),
        Add(134, 40), Add(109, 101), Add(135, 73), Add(72, 109), Add(138, 112), Add(130, 133), Add(136, 133),
        Add(124, 116), Add(58, 101), Add(119, 141), Add(143, 124), Add(145, 140), Add(132, 137), Add(146, 147),
        Add(142, 133), Add(72, 32), Add(132, 149), Add(150, 141),
    ], &[148, 127, 151, 120, 152, 139, 133, 112, 146, 130, 149, 116, 144, 121, 122, 95]),
    // scheme3-mds: 49 products and 115 sums.
    Program::square(&[
        Add(13, 12), Add(4, 5), Add(15, 14), Scale(0x0c, 16), Add(8, 9), Scale(0x08, 20), Scale(0x0e, 18),
        Add(10, 11), Add(21, 8), Scale(0x04, 17), Scale(0x0a, 23), Add(18, 16), Add(20, 23), Add(25, 4),
        Add(12, 19), Scale(0x1c, 28), Add(24, 26), Scale(0x1a, 27), Add(31, 20), Add(10, 32), Add(14, 30),
        Add(36, 22), Add(7, 6), Add(33, 16), Add(34, 39), Scale(0x06, 38), Add(29, 41), Add(42, 6),
        Add(28, 27), Scale(0x06, 43), Add(17, 38), Add(29, 45), Scale(0x1c, 35), Add(24, 48), Scale(0x1a, 37),
        Add(47, 0), Add(50, 30), Add(40, 17), Add(35, 37), Scale(0x16, 54), Add(55, 35), Add(0, 1),
        Add(43, 54), Scale(0x06, 46), Add(49, 52), Add(57, 59), Add(3, 2), Add(62, 57), Add(53, 61),
        Double(62), Scale(0x16, 44), Add(66, 28), Add(63, 44), Add(68, 46), Scale(0x0d, 69), Add(2, 65),
        Add(70, 44), Add(69, 72), Scale(0x67, 73), Scale(0x0d, 64), Add(71, 0), Add(63, 74), Add(63, 67),
        Scale(0x0d, 78), Add(77, 79), Add(80, 73), Add(60, 51), Add(40, 75), Scale(0x0d, 82), Scale(0x16, 40),
        Add(85, 34), Add(83, 64), Add(79, 67), Add(76, 58), Scale(0x7e, 81), Scale(0x67, 87), Add(91, 57),
        Add(86, 57), Add(87, 90), Scale(0x16, 60), Add(84, 60), Scale(0x71, 72), Scale(0x71, 83), Add(82, 96),
        Scale(0x0d, 93), Add(95, 49), Add(86, 100), Add(88, 97), Add(102, 98), Scale(0x67, 99), Add(0, 101),
        Scale(0x71, 96), Add(72, 103), Scale(0x0d, 106), Add(107, 109), Add(109, 105), Scale(0x64, 103), Add(111, 0),
        Add(101, 110), Add(76, 56), Scale(0x62, 108), Scale(0x0d, 89), Add(104, 116), Add(54, 117), Add(104, 112),
        Scale(0x0d, 115), Add(83, 118), Add(122, 108), Scale(0x71, 119), Add(92, 100), Add(76, 121), Add(126, 124),
        Add(115, 127), Scale(0x64, 128), Add(119, 89), Scale(0x18, 120), Add(128, 119), Scale(0x62, 132), Add(133, 114),
        Add(120, 103), Add(134, 96), Add(114, 129), Scale(0x1c, 122), Scale(0x67, 130), Add(126, 139), Add(136, 138),
        Add(132, 136), Add(141, 122), Add(137, 131), Add(144, 120), Scale(0x78, 80), Add(130, 140), Add(125, 146),
        Scale(0x1a, 135), Add(137, 149), Add(94, 125), Scale(0x78, 140), Scale(0x10, 148), Scale(0x7e, 147), Add(153, 152),
        Add(150, 128), Scale(0x1e, 123), Add(154, 113), Add(155, 113), Add(159, 140), Add(80, 148), Add(158, 99),
        Add(159, 148), Add(156, 135), Add(151, 81), Scale(0x16, 165), Scale(0x12, 161), Scale(0x14, 151), Add(162, 147),
        Add(162, 168), Add(167, 161), Add(153, 171), Add(160, 172), Add(142, 157), Add(169, 166), Add(151, 170),
        Add(123, 174), Add(173, 161), Add(165, 175),
    ], &[159, 163, 178, 173, 170, 176, 175, 179, 144, 145, 156, 164, 141, 143, 174, 177]),
];
