// Streams blocks through the Verilated core for two seconds and prints blocks per second.
#include <chrono>
#include <cstdio>

#include "Vcore.h"

static void tick(Vcore& core) {
    core.clk = 0;
    core.eval();
    core.clk = 1;
    core.eval();
}

int main() {
    Vcore core;
    for (int word = 0; word < 4; word++) core.key[word] = core.din[word] = 0;
    core.rst_n = core.key_load = core.start = 0;
    tick(core);
    core.rst_n = core.key_load = 1;
    tick(core);
    core.key_load = 0;
    core.start = 1;

    using Clock = std::chrono::steady_clock;
    const auto start = Clock::now();
    unsigned blocks = 0;
    while (Clock::now() - start < std::chrono::seconds(2)) {
        do tick(core); while (!core.valid);
        // AES-128 of the zero block under the zero key.
        if (blocks == 0 && (core.dout[3] != 0x66e94bd4 || core.dout[0] != 0xca342b2e)) {
            std::fputs("the Verilated core gave a wrong block\n", stderr);
            return 1;
        }
        core.din[0] = ++blocks;
    }
    std::printf("%.0f\n", blocks / std::chrono::duration<double>(Clock::now() - start).count());
}
