"""The spiders. `TopicSpider` follows any topic, and is the base of your own."""
