ALTER ROLE shop SET search_path = public;
