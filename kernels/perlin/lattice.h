// Where pixels fall on the lattice, for the kernels of every backend.
#define OCTAVES 2
#define AMPLITUDE(octave) (1.0f / (float)(1 << (octave)))

// A cell is under three pixels wide, so neighbouring threads read different table entries. The
// frequency is a short binary fraction, so positions are exact and all devices agree on the cell.
#define FREQUENCY(octave) (23.0f / 64 * (float)(1 << (octave)))
#define LATTICE(pixel, octave) (((float)(pixel) + 0.5f) * FREQUENCY(octave))
