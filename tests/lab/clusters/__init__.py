"""Context managers that each start a cluster on real Mesos and yield it as a `Scene`."""
