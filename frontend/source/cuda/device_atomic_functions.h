// simt/simt.cuh, which comes before the first line of a .cu file, declares all that this header holds.
