/// A question. Who answers it is told by the other trait that it has.
pub trait Query: Send + Sync + 'static {
    /// In an address, and between a page and its worker.
    const NAME: &str;
    type Answer: Send;
}
