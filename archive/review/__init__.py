"""What people do with readings: the queue, answers and corrections."""
