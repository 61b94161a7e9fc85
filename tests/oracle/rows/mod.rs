//! That every row of the table has run on the drivers.
