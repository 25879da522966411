-- Every change to the Redis frontier. ARGV holds an operation's name and its arguments as JSON.
--
-- LANE:frontier:known      hash  key -> [state, claim, version, time]
-- LANE:frontier:live       hash  key -> [host, score, payload, attempts, expiries, token], until done or discarded
-- LANE:frontier:queue:HOST zset  key -> score
-- LANE:frontier:ready      zset  host -> its best score
-- LANE:frontier:resting    zset  host -> when to ask about it again
-- LANE:frontier:timers     zset  key -> when its lease or its back-off ends
-- LANE:frontier:counts     hash  state -> URLs
-- opinion:host:HOST        hash  next, held, wanted, delay; shared by all lanes

local call, pack, unpack_row = redis.call, cmsgpack.pack, cmsgpack.unpack
local given = cjson.decode(ARGV[2])
local clock = call("TIME")
local now = clock[1] + clock[2] / 1e6
local prefix = (given.lane or "") .. ":frontier:"
local known, live, ready, resting = prefix .. "known", prefix .. "live", prefix .. "ready", prefix .. "resting"
local timers, counts = prefix .. "timers", prefix .. "counts"
local STEP = 1000 -- The most timers handled in one call, so that no call blocks the server.
local HOST, SCORE, PAYLOAD, ATTEMPTS, EXPIRIES, TOKEN = 1, 2, 3, 4, 5, 6
local STATE, CLAIM, VERSION, TIME = 1, 2, 3, 4

local function read(hash, key)
  local packed = call("HGET", hash, key)
  return packed and unpack_row(packed)
end

local function write(hash, key, row)
  call("HSET", hash, key, pack(row))
end

local moves = {}
local function count(state, change)
  moves[state] = (moves[state] or 0) + change
end

local function move(key, row, state)
  if row[STATE] then count(row[STATE], -1) end
  count(state, 1)
  row[STATE], row[TIME] = state, math.floor(now)
  write(known, key, row)
end

local function advertise(host)
  local best = call("ZREVRANGE", prefix .. "queue:" .. host, 0, 0, "WITHSCORES")[2]
  if not best then
    call("ZREM", ready, host)
    call("ZREM", resting, host)
  elseif not call("ZSCORE", resting, host) then
    call("ZADD", ready, best, host)
  end
end

local function enqueue(key, url)
  call("ZADD", prefix .. "queue:" .. url[HOST], url[SCORE], key)
  advertise(url[HOST])
end

local function drop_live(key)
  local url = read(live, key)
  if not url then return end
  call("HDEL", live, key)
  call("ZREM", timers, key)
  if call("ZREM", prefix .. "queue:" .. url[HOST], key) == 1 then advertise(url[HOST]) end
end

local function read_host(host)
  local values = call("HMGET", "opinion:host:" .. host, "next", "held", "wanted", "delay")
  return tonumber(values[1]) or 0, tonumber(values[2]) or 0, tonumber(values[3]) or 0, tonumber(values[4]) or 0
end

local function write_host(host, ...)
  call("HSET", "opinion:host:" .. host, ...)
  call("EXPIRE", "opinion:host:" .. host, 2 * 86400)
end

-- Returns when to ask again, or nothing and the host's delay if the turn is granted.
local function take_turn(host, ahead_of_leases)
  local next_turn, held, wanted, delay = read_host(host)
  if next_turn > now then return next_turn end
  if held > now or (wanted > now and not ahead_of_leases) then return now + given.recheck end
  delay = math.max(delay, given.delay)
  if delay > 0 or wanted > now then
    write_host(host, "next", now + delay, "held", delay > 0 and now + given.hold or 0, "wanted", 0)
  end
  return nil, delay
end

local function holds(key, token)
  local url = read(live, key)
  return url and url[TOKEN] == token and url
end

local operations = {}

function operations.admit()
  local applied = {}
  for _, offer in ipairs(given.offers) do
    local key, host, score, claim, payload, again = unpack(offer)
    local row = read(known, key) or {}
    local state = row[STATE]
    local open = state == "waiting" or state == "discarded"
    if not state or (again and state ~= "processing") or (open and (claim > row[CLAIM] or row[VERSION] ~= given.version)) then
      row[CLAIM], row[VERSION] = claim, given.version
      if payload == cjson.null then
        if state then drop_live(key) end
        move(key, row, "discarded")
      else
        local url = state == "waiting" and read(live, key) or { host, 0, "", 0, 0, "" }
        url[SCORE], url[PAYLOAD] = score, payload
        write(live, key, url)
        if not (state == "waiting" and call("ZSCORE", timers, key)) then enqueue(key, url) end
        move(key, row, "waiting")
      end
      applied[#applied + 1] = key
    end
  end
  return applied
end

local function end_timers()
  local abandoned = {}
  for _, key in ipairs(call("ZRANGEBYSCORE", timers, "-inf", now, "LIMIT", 0, STEP)) do
    local url = read(live, key)
    call("ZREM", timers, key)
    if url[TOKEN] ~= "" then
      url[TOKEN], url[EXPIRIES] = "", url[EXPIRIES] + 1
      write(live, key, url)
      move(key, read(known, key), url[EXPIRIES] < given.max_expiries and "waiting" or "error")
    end
    if url[EXPIRIES] < given.max_expiries then
      enqueue(key, url)
    else
      abandoned[#abandoned + 1] = { key, url[PAYLOAD] }
    end
  end
  return abandoned
end

function operations.lease()
  local abandoned, granted, full = end_timers(), {}, 0
  for _, host in ipairs(call("ZRANGEBYSCORE", resting, "-inf", now, "LIMIT", 0, STEP)) do
    call("ZREM", resting, host)
    advertise(host)
  end
  while #granted < given.count do
    local host
    for _, candidate in ipairs(call("ZREVRANGE", ready, 0, full)) do
      if (given.under_way[candidate] or 0) < given.per_host then
        host = candidate
        break
      end
    end
    if not host then
      if call("ZCARD", ready) <= full + 1 then break end
      full = full + 1
    else
      local later, delay = take_turn(host)
      if later then
        call("ZREM", ready, host)
        call("ZADD", resting, later, host)
      else
        local key = call("ZPOPMAX", prefix .. "queue:" .. host)[1]
        local url = read(live, key)
        url[TOKEN] = given.token
        write(live, key, url)
        move(key, read(known, key), "processing")
        call("ZADD", timers, now + given.seconds, key)
        advertise(host)
        given.under_way[host] = (given.under_way[host] or 0) + 1
        granted[#granted + 1] = { key, host, given.token, url[PAYLOAD], url[ATTEMPTS], delay }
      end
    end
  end
  local soonest = call("EXISTS", ready) == 1 and now or math.huge
  for _, clocks in ipairs({ resting, timers }) do
    soonest = math.min(soonest, tonumber(call("ZRANGE", clocks, 0, 0, "WITHSCORES")[2]) or math.huge)
  end
  local processing = (tonumber(call("HGET", counts, "processing")) or 0) + (moves.processing or 0)
  return { granted, abandoned, soonest < math.huge and math.max(soonest - now, 0) or cjson.null, processing }
end

function operations.renew()
  for key, token in pairs(given.tokens) do
    if holds(key, token) then call("ZADD", timers, now + given.seconds, key) end
  end
end

local function settle(lease)
  local key, state = lease.key, lease.state
  local url = holds(key, lease.token)
  if not url then return false end
  call("ZREM", timers, key)
  if state == "done" or state == "discarded" then
    call("HDEL", live, key)
  else
    url[PAYLOAD], url[ATTEMPTS], url[TOKEN] = lease.payload, lease.attempts, ""
    write(live, key, url)
    if state == "waiting" and lease.after > 0 then
      call("ZADD", timers, now + lease.after, key)
    elseif state == "waiting" then
      enqueue(key, url)
    end
  end
  move(key, read(known, key), state)
  return true
end

function operations.settle()
  local held = {}
  for place, lease in ipairs(given.settlements) do held[place] = settle(lease) end
  return held
end

function operations.mark_done()
  for _, key in ipairs(given.keys) do
    local row = read(known, key) or { false, 0, "" }
    if row[STATE] ~= "processing" then
      drop_live(key)
      move(key, row, "done")
    end
  end
end

function operations.entry()
  local row, url = read(known, given.key), read(live, given.key)
  return row and { row[STATE], url and url[PAYLOAD] or cjson.null }
end

-- Visits one page of a hash. Returns the next cursor and how many keys were changed.
local function scan(hash, change)
  local page, changed = call("HSCAN", hash, given.cursor, "COUNT", STEP), 0
  for i = 1, #page[2], 2 do
    if change(page[2][i], unpack_row(page[2][i + 1])) then changed = changed + 1 end
  end
  return { page[1], changed }
end

function operations.requeue_errors()
  return scan(live, function(key, url)
    local row = read(known, key)
    if row[STATE] ~= "error" then return false end
    url[ATTEMPTS], url[EXPIRIES] = 0, 0
    write(live, key, url)
    enqueue(key, url)
    move(key, row, "waiting")
    return true
  end)
end

function operations.forget()
  return scan(known, function(key, row)
    local age = given.ages[row[STATE]]
    if not age or row[TIME] > now - age then return false end
    drop_live(key)
    call("HDEL", known, key)
    count(row[STATE], -1)
    return true
  end)
end

function operations.take_host()
  local later, delay = take_turn(given.host, true)
  if not later then return { 0, delay } end
  write_host(given.host, "wanted", later + given.wanted)
  return { later - now, 0 }
end

function operations.release_host()
  write_host(given.host, "held", 0, "next", math.max(read_host(given.host), now + given.pause))
end

function operations.set_host_delay()
  write_host(given.host, "delay", given.delay)
end

function operations.schedule()
  for name, after in pairs(given.jobs) do
    if after == cjson.null then
      call("ZREM", given.queue, name)
    elseif given.replace or not call("ZSCORE", given.queue, name) then
      call("ZADD", given.queue, after > 0 and now + after or 0, name)
    end
  end
end

function operations.due()
  return call("ZRANGEBYSCORE", given.queue, 0, given.asked_only and 0 or now, "LIMIT", 0, given.count)
end

function operations.remember()
  call("SET", given.name, given.token)
  if given.seconds ~= cjson.null then call("PEXPIRE", given.name, math.ceil(given.seconds * 1000)) end
  return true
end

function operations.hold()
  local holder = call("GET", given.name)
  return (not holder or holder == given.token) and operations.remember()
end

local result = operations[ARGV[1]]()
for state, change in pairs(moves) do
  if change ~= 0 and call("HINCRBY", counts, state, change) == change then call("SADD", "opinion:lanes", given.lane) end
end
return cjson.encode(result or false)
