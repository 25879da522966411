"""The CPU time of a MongoDB server on this machine, which belongs in the cost of whatever it serves."""

import psutil
import pymongo


def mongo_pids(uri):
    """None without an address, so that the same benchmark runs on SQLite."""
    if not uri:
        return []
    with pymongo.MongoClient(uri) as client:
        return [client.admin.command("serverStatus")["pid"]]


def server_clock(uri):
    servers = [psutil.Process(pid) for pid in mongo_pids(uri)]
    return lambda: sum(sum(server.cpu_times()[:2]) for server in servers)
