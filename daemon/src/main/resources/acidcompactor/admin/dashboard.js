// Names and messages come from users, so they reach the page only as text nodes.
const REFRESH_MILLIS = 3000;
const PAGE_SIZE = 25;

const byId = (id) => document.getElementById(id);

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child != null));
  return node;
}

async function api(route, query = {}) {
  const token = sessionStorage.getItem('token');
  const reply = await fetch(`api/v1/${route}?${new URLSearchParams(query)}`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  }).catch(() => Promise.reject(new Error('The daemon does not answer.')));
  byId('login').hidden = reply.status !== 401;
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

const count = (number) => number.toLocaleString('en');
const faint = (text) => el('p', { className: 'faint' }, text);
const short = (text, className = '') => el('span', { className: `short ${className}` }, text);

function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

function ago(time) {
  if (!time) return null;
  const seconds = Math.max(0, (Date.now() - Date.parse(time)) / 1000);
  const [unit, name] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([u]) => seconds >= 2 * u) ?? [1, 's'];
  return Object.assign(short(`${Math.floor(seconds / unit)} ${name} ago`), { title: time });
}

function link({ database, table, partition }) {
  const query = new URLSearchParams({ table: `${database}.${table}`, ...(partition && { partition }) });
  return el('a', { href: `#${query}` }, `${database}.${table}${partition ? `/${partition}` : ''}`);
}

function grid(columns, rows, whenEmpty) {
  if (!rows.length) return faint(whenEmpty);
  const cell = (row, [label, value]) => {
    const td = el('td', {}, value(row));
    td.dataset.label = label;
    return td;
  };
  return el('table', {},
    el('thead', {}, el('tr', {}, Object.keys(columns).map((label) => el('th', {}, label)))),
    el('tbody', {}, rows.map((row) => el('tr', {}, Object.entries(columns).map((column) => cell(row, column))))));
}

const ENTRY = {
  Id: (entry) => short(entry.id),
  Table: link,
  Type: (entry) => short(entry.type),
  State: (entry) => short(entry.status, entry.status),
  Since: (entry) => ago(entry.ended ?? entry.started ?? entry.enqueued),
  Detail: (entry) => entry.percent == null
    ? entry.message
    : el('span', { className: 'short' }, el('progress', { max: 100, value: entry.percent }), `${entry.percent}% ${entry.application ?? ''}`),
};

const BLOCKER = {
  Transaction: (txn) => txn.txnid,
  Owner: (txn) => txn.user && `${txn.user} on ${txn.host}`,
  Opened: (txn) => ago(txn.started),
  'To end it': (txn) => el('code', {}, txn.command),
};

/** A section that shows one page of a route. Returns what refreshes it. */
function paged(route, field, columns, whenEmpty, searchable) {
  const query = { offset: 0, limit: PAGE_SIZE, search: '' };
  const body = el('div', {});
  const range = el('span', {});
  const turn = (pages) => () => { query.offset = Math.max(0, query.offset + pages * PAGE_SIZE); refresh(); };
  const previous = el('button', { onclick: turn(-1) }, 'Previous');
  const next = el('button', { onclick: turn(1) }, 'Next');
  const nav = el('nav', { hidden: true }, range, previous, next);
  byId(route).append(body, nav);
  if (searchable) {
    const oninput = (event) => { Object.assign(query, { search: event.target.value, offset: 0 }); refresh(); };
    byId(route).querySelector('h2').append(el('input', { type: 'search', placeholder: 'Filter', ariaLabel: `Filter the ${route}`, oninput }));
  }
  return async function load() {
    const page = await api(route, query);
    if (query.offset > 0 && query.offset >= page.total) {
      query.offset = 0;
      return load();
    }
    body.replaceChildren(grid(columns, page[field], query.search ? 'Nothing matches.' : whenEmpty));
    range.textContent = `${count(query.offset + 1)}–${count(query.offset + page[field].length)} of ${count(page.total)}`;
    previous.disabled = query.offset === 0;
    next.disabled = query.offset + PAGE_SIZE >= page.total;
    nav.hidden = previous.disabled && next.disabled;
    return page;
  };
}

const sections = [
  paged('queue', 'compactions', ENTRY, 'Nothing is queued.', true),
  paged('history', 'compactions', ENTRY, 'No compaction has ended yet.', true),
  paged('suspended', 'suspended', { Table: link, 'Last error': (one) => one.message }, 'No partition is suspended.'),
  paged('blockers', 'blockers', { ...BLOCKER, Entries: (txn) => txn.entries }, 'No transaction holds up cleaning.'),
];

function chart(minutes) {
  const total = (field) => minutes.reduce((sum, minute) => sum + minute[field], 0);
  const most = Math.max(1, ...minutes.map((minute) => minute.bytes));
  const bars = minutes.map(({ minute, bytes, compactions }) => {
    const bar = el('div', { title: `${minute}: ${size(bytes)} in ${compactions} compactions` });
    bar.style.height = `${compactions ? Math.max(2, (100 * bytes) / most) : 0}%`;
    return bar;
  });
  return [
    faint(`Compactions: ${count(total('compactions'))}, of ${size(total('bytes'))}. Each bar is a minute.`),
    el('div', { className: 'bars' }, bars),
    el('div', { className: 'axis' }, el('span', {}, `${minutes.length} min ago`), el('span', {}, 'now')),
  ];
}

async function showOverview(status) {
  const sees = status.leading.includes('initiator') || status.mode === 'watch-only';
  byId('worst').lastChild.replaceChildren(grid(
    { Table: link, Deltas: (one) => count(one.deltas), Size: (one) => short(size(one.deltaBytes)), Due: (one) => one.due && short(one.due) },
    status.worst, sees ? 'No table has deltas.' : 'The daemon that leads as the initiator shows these.'));
  byId('throughput').lastChild.replaceChildren(...chart(status.throughput));
  const [queue, history, suspended] = await Promise.all(sections.map((load) => load()));
  byId('figures').replaceChildren(...Object.entries({
    waiting: queue.counts.initiated,
    working: queue.counts.working,
    'to be cleaned': queue.counts['ready for cleaning'],
    'failures on record': history.counts.failed,
    suspended: suspended.total,
  }).map(([label, number]) => el('div', { className: 'card' }, el('b', {}, count(number ?? 0)), label)));
}

function partitionCard(part) {
  const listed = part.willDelete.slice(0, PAGE_SIZE);
  const titled = (title, content) => [el('h2', {}, title), content, el('br', {})];
  return el('section', { className: 'card wide' },
    el('h2', {}, part.partition ?? 'The whole table'), el('p', {}, part.verdict), faint(part.location),
    grid({ Measure: (m) => short(m.name, m.exceeded ? 'exceeded' : ''), Actual: (m) => m.actual, Threshold: (m) => m.threshold }, part.thresholds, ''),
    el('br', {}),
    part.compactions.length ? titled('In the queue', grid(ENTRY, part.compactions)) : null,
    part.lastFailure && titled('Last failure', grid(ENTRY, [part.lastFailure])),
    part.cleaningBlockedBy && titled('Cleaning waits for', grid(BLOCKER, [part.cleaningBlockedBy])),
    listed.length ? titled(`The cleaner will delete ${count(part.willDelete.length)}`, grid({ Path: (one) => one.path, Why: (one) => one.reason }, listed)) : null);
}

async function showTable(query) {
  byId('table').replaceChildren(faint('Listing its partitions…'));
  const answer = await api('explain', query).finally(() => byId('table').replaceChildren());
  const { openWrite, partitions, partitionCount } = answer;
  byId('table').replaceChildren(
    el('section', { className: 'card wide' },
      el('h1', {}, link(answer)), answer.notes.map((note) => el('p', {}, note)),
      openWrite && el('p', {}, `Write ${openWrite.writeId} is open, and holds back compaction of all later ones.`),
      openWrite?.transaction && grid(BLOCKER, [openWrite.transaction]),
      partitions.length < partitionCount ? faint(`The worst ${partitions.length} of ${count(partitionCount)} partitions.`) : null,
      partitionCount ? null : faint('It has no partitions.')),
    ...partitions.map(partitionCard));
}

const onTablePage = () => new URLSearchParams(location.hash.slice(1)).has('table');

async function refresh() {
  const problems = new Set();
  try {
    const status = await api('status');
    status.problems.forEach((problem) => problems.add(problem));
    const duties = status.mode === 'normal' ? status.roles.join(', ') : status.mode;
    byId('identity').textContent = `${status.version} on ${status.host} · ${duties} · workers: ${status.workers}`;
    byId('overview').hidden = onTablePage();
    byId('table').hidden = !onTablePage();
    await (onTablePage() ? showTable(location.hash.slice(1)) : showOverview(status));
  } catch (failure) {
    problems.add(failure.message);
  }
  byId('problems').replaceChildren(...[...problems].map((problem) => el('p', {}, problem)));
}

// A table's page lists its directories, so it is not refreshed unasked.
async function keepFresh() {
  if (!document.hidden && !onTablePage()) await refresh();
  setTimeout(keepFresh, REFRESH_MILLIS);
}

byId('find').onsubmit = (event) => {
  event.preventDefault();
  location.hash = new URLSearchParams(new FormData(event.target));
};
byId('login').onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.setItem('token', event.target.token.value);
  refresh();
};
addEventListener('hashchange', refresh);
refresh().then(() => setTimeout(keepFresh, REFRESH_MILLIS));
