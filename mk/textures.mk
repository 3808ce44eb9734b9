# The tests of textures build whole programs.
test-textures: toolkit $(BUILD)/libsimt-icd.so
