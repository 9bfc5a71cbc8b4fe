ALTER ROLE shop SET lock_timeout = '5s';
