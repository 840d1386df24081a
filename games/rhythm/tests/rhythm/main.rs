//! Tests of the rhythm game.

mod charts;
mod playing;
