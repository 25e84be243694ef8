//! The rows of `[assumptions]` that belong to one setting of a lever.

use super::assumptions::*;
use crate::scenario::field::Field;
use crate::scenario::types::{Partition, Update};

pub struct UpdateRows {
    pub keep: &'static Field,
    pub loss: &'static Field,
    pub loss_per_coupling: &'static Field,
    pub shrink_to: &'static Field,
    pub error_factor: &'static Field,
}

pub fn rows_of_update(update: Update) -> UpdateRows {
    match update {
        Update::Append => UpdateRows {
            keep: &ASSUMPTIONS_UPDATE_APPEND_KEEP,
            loss: &ASSUMPTIONS_UPDATE_APPEND_LOSS,
            loss_per_coupling: &ASSUMPTIONS_UPDATE_APPEND_LOSS_PER_COUPLING,
            shrink_to: &ASSUMPTIONS_UPDATE_APPEND_SHRINK_TO,
            error_factor: &ASSUMPTIONS_UPDATE_APPEND_ERROR_FACTOR,
        },
        Update::Summarize => UpdateRows {
            keep: &ASSUMPTIONS_UPDATE_SUMMARIZE_KEEP,
            loss: &ASSUMPTIONS_UPDATE_SUMMARIZE_LOSS,
            loss_per_coupling: &ASSUMPTIONS_UPDATE_SUMMARIZE_LOSS_PER_COUPLING,
            shrink_to: &ASSUMPTIONS_UPDATE_SUMMARIZE_SHRINK_TO,
            error_factor: &ASSUMPTIONS_UPDATE_SUMMARIZE_ERROR_FACTOR,
        },
        Update::Select => UpdateRows {
            keep: &ASSUMPTIONS_UPDATE_SELECT_KEEP,
            loss: &ASSUMPTIONS_UPDATE_SELECT_LOSS,
            loss_per_coupling: &ASSUMPTIONS_UPDATE_SELECT_LOSS_PER_COUPLING,
            shrink_to: &ASSUMPTIONS_UPDATE_SELECT_SHRINK_TO,
            error_factor: &ASSUMPTIONS_UPDATE_SELECT_ERROR_FACTOR,
        },
        Update::Isolate => UpdateRows {
            keep: &ASSUMPTIONS_UPDATE_ISOLATE_KEEP,
            loss: &ASSUMPTIONS_UPDATE_ISOLATE_LOSS,
            loss_per_coupling: &ASSUMPTIONS_UPDATE_ISOLATE_LOSS_PER_COUPLING,
            shrink_to: &ASSUMPTIONS_UPDATE_ISOLATE_SHRINK_TO,
            error_factor: &ASSUMPTIONS_UPDATE_ISOLATE_ERROR_FACTOR,
        },
    }
}

pub struct PartitionRows {
    pub error_factor: &'static Field,
    pub work_factor: &'static Field,
}

/// `global` is the baseline, and has none.
pub fn rows_of_partition(partition: Partition) -> Option<PartitionRows> {
    match partition {
        Partition::Global => None,
        Partition::Graph => Some(PartitionRows {
            error_factor: &ASSUMPTIONS_PARTITION_GRAPH_ERROR_FACTOR,
            work_factor: &ASSUMPTIONS_PARTITION_GRAPH_WORK_FACTOR,
        }),
        Partition::Agents => Some(PartitionRows {
            error_factor: &ASSUMPTIONS_PARTITION_AGENTS_ERROR_FACTOR,
            work_factor: &ASSUMPTIONS_PARTITION_AGENTS_WORK_FACTOR,
        }),
    }
}
