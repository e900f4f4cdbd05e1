//! The workbench's tests, in one program so that they are linked once.

mod aes;
mod falcon;
mod jobs;
mod picture;
mod prove;
mod read;
mod search;
