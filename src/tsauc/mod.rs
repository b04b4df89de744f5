//! The ts-AUC test.
