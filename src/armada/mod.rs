//! ARMADA.
