"""What an operator watches: health, metrics, workers and queues."""
