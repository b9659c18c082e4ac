# Written by ksweep init, from the kernel's source. Check what it calls a guess.
@NOTES@source: @SOURCE@
kernel: @KERNEL@
@SECTIONS@
# Without a reference, cases are 'unverified': they ran, but nothing shows that they were right.
# Put the plainest C that gives the same outputs in reference.c, and uncomment the last line here.
#   void reference(@PROTOTYPE@)
# reference: {source: reference.c, kernel: reference@REFERENCE_ARGS@}

# For GB/s, if this is what the kernel moves. Add flops for GFLOP/s.
# work: {bytes: @BYTES@}
