"""The measurements that the course reads."""
