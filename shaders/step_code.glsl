// This file is replaced by one with a user's step.
void run_step(inout Agent self) {}
