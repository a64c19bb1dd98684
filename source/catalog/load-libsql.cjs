// Loads libsql on first use, so that a process which never opens the index does not pay for it. An ES module cannot do that without `await`.
const loadLibsql = () => require('libsql');

module.exports = loadLibsql;
